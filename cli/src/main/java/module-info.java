/** The command line and Python's entry, which see the engine's API and nothing else of it. */
module org.hexagondiff.cli {
  requires com.fasterxml.jackson.core;
  requires com.google.protobuf;
  requires info.picocli;
  requires java.desktop;
  requires java.xml;
  requires org.apache.commons.csv;
  requires org.hexagondiff;
}
