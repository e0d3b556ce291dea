package org.hexagondiff.app.batch.results;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.files.TextFiles;
import org.hexagondiff.app.report.Words;

/** Rows as JUnit XML: one test case each, which fails exactly when it makes the command fail. */
public final class JunitReport {
  private static final List<String> DETAILS =
      List.of("verdict", "subproblems", "bound", "found", "message", "counterexample");

  private final String suite;
  private final boolean failOnUnknown;

  public JunitReport(String suite, boolean failOnUnknown) {
    this.suite = Words.oneLine(suite);
    this.failOnUnknown = failOnUnknown;
  }

  /** Missing rows count as errors, as the finished ones alone would look like a run that passed. */
  public void write(Path file, List<ResultRow> finished, List<Instance> missing)
      throws IOException {
    List<ResultRow> rows = new ArrayList<>(finished);
    for (Instance instance : missing) {
      rows.add(ResultRow.error(instance, "not run"));
    }
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      writeSuite(xml, rows);
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    TextFiles.write(file, text + "\n");
  }

  private void writeSuite(XMLStreamWriter xml, List<ResultRow> rows) throws XMLStreamException {
    RowCounts tally = new RowCounts(rows);
    int unknown = tally.count(RowVerdict.UNKNOWN);
    int skipped = failOnUnknown ? 0 : unknown;
    xml.writeStartDocument("UTF-8", "1.0");
    xml.writeCharacters("\n");
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", suite);
    xml.writeAttribute("tests", Integer.toString(tally.rows()));
    xml.writeAttribute("failures", Integer.toString(tally.contradictions() + unknown - skipped));
    xml.writeAttribute("errors", Integer.toString(tally.count(RowVerdict.ERROR)));
    xml.writeAttribute("skipped", Integer.toString(skipped));
    xml.writeAttribute("time", ResultRow.microseconds(tally.seconds()));
    for (ResultRow row : rows) {
      xml.writeCharacters("\n  ");
      writeCase(xml, row);
    }
    xml.writeCharacters("\n");
    xml.writeEndDocument();
  }

  private void writeCase(XMLStreamWriter xml, ResultRow row) throws XMLStreamException {
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", suite);
    xml.writeAttribute("name", row.id());
    xml.writeAttribute("time", ResultRow.microseconds(row.seconds()));
    if (row.contradicts() || !row.verdict().isDecided()) {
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

  private String problem(ResultRow row) {
    return switch (row.verdict()) {
      case ERROR -> "error";
      case UNKNOWN -> failOnUnknown ? "failure" : "skipped";
      case EQUIVALENT, DIFFERENT -> "failure";
    };
  }
}
