package org.hexagondiff.cli.batch;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Rows as JUnit XML: one test case each, which fails exactly when it makes the command fail. */
final class JunitReport {
  private static final List<String> DETAILS =
      List.of("verdict", "subproblems", "bound", "found", "message", "counterexample");

  private final String suite;
  private final boolean failOnUnknown;

  JunitReport(String suite, boolean failOnUnknown) {
    this.suite = Text.oneLine(suite);
    this.failOnUnknown = failOnUnknown;
  }

  void write(Path file, List<Row> rows) throws IOException {
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      writeSuite(xml, rows);
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    try {
      Files.writeString(file, text + "\n");
    } catch (IOException e) {
      throw FileErrors.writing(file, e);
    }
  }

  private void writeSuite(XMLStreamWriter xml, List<Row> rows) throws XMLStreamException {
    Tally tally = new Tally(rows);
    int unknown = tally.count(Outcome.UNKNOWN);
    int skipped = failOnUnknown ? 0 : unknown;
    xml.writeStartDocument("UTF-8", "1.0");
    xml.writeCharacters("\n");
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", suite);
    xml.writeAttribute("tests", Integer.toString(tally.rows()));
    xml.writeAttribute("failures", Integer.toString(tally.contradictions() + unknown - skipped));
    xml.writeAttribute("errors", Integer.toString(tally.count(Outcome.ERROR)));
    xml.writeAttribute("skipped", Integer.toString(skipped));
    xml.writeAttribute("time", Row.microseconds(tally.seconds()));
    for (Row row : rows) {
      xml.writeCharacters("\n  ");
      writeCase(xml, row);
    }
    xml.writeCharacters("\n");
    xml.writeEndDocument();
  }

  private void writeCase(XMLStreamWriter xml, Row row) throws XMLStreamException {
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", suite);
    xml.writeAttribute("name", row.id());
    xml.writeAttribute("time", Row.microseconds(row.seconds()));
    if (row.contradicts() || !row.outcome().isDecided()) {
      xml.writeEmptyElement(problem(row));
      xml.writeAttribute("message", row.describe());
    }
    xml.writeStartElement("system-out");
    for (String column : DETAILS) {
      if (!row.cell(column).isEmpty()) {
        xml.writeCharacters(column + ": " + row.cell(column) + "\n");
      }
    }
    xml.writeEndElement();
    xml.writeEndElement();
  }

  private String problem(Row row) {
    return switch (row.outcome()) {
      case ERROR -> "error";
      case UNKNOWN -> failOnUnknown ? "failure" : "skipped";
      case EQUIVALENT, DIFFERENT -> "failure";
    };
  }
}
