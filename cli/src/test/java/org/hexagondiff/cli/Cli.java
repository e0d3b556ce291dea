package org.hexagondiff.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Terminal;

/** A command line that was run in this process. */
record Cli(int code, String out, String err) {
  static final Path TESTDATA = Path.of("..", "testdata");

  static Cli run(Object... args) {
    return run(false, args);
  }

  /** Runs as if Ctrl-C had been pressed at the start. */
  static Cli cancelled(Object... args) {
    return run(true, args);
  }

  private static Cli run(boolean cancelled, Object[] args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(out, err);
    if (cancelled) {
      terminal.cancellation().cancel();
    }
    int code = Main.run(terminal, words(args).toArray(String[]::new));
    return new Cli(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Flattens lists, and splits strings at spaces; a path stays whole. */
  static Stream<String> words(Object... args) {
    return Arrays.stream(args)
        .flatMap(
            arg -> {
              if (arg instanceof List<?> list) {
                return words(list.toArray());
              }
              return arg instanceof String text
                  ? Arrays.stream(text.split(" "))
                  : Stream.of(arg.toString());
            });
  }

  static Path file(String pair, String name) {
    return TESTDATA.resolve(pair).resolve(name);
  }

  static List<Path> models(String pair) {
    return List.of(file(pair, "first.onnx"), file(pair, "second.onnx"));
  }

  static List<Path> onBox(String pair) {
    return List.of(file(pair, "first.onnx"), file(pair, "second.onnx"), file(pair, "box.vnnlib"));
  }

  Cli exits(int expected) {
    assertEquals(expected, code, out + err);
    return this;
  }

  Cli prints(String... parts) {
    for (String part : parts) {
      assertTrue(out.contains(part), "no '" + part + "' in:\n" + out);
    }
    return this;
  }

  Cli remarks(String... parts) {
    for (String part : parts) {
      assertTrue(err.contains(part), "no '" + part + "' in:\n" + err);
    }
    return this;
  }

  void isRefused(String... parts) {
    exits(ExitCode.BAD_INPUT).remarks(parts);
    assertEquals("", out);
    assertEquals(1, err.lines().count(), err);
    assertTrue(err.startsWith("error: "), err);
  }

  /** Parses standard output, which must be exactly one JSON value. */
  Node json() throws IOException {
    return parse(out);
  }

  static Node parse(String json) throws IOException {
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
      parser.nextToken();
      Node root = node(parser);
      assertNull(parser.nextToken());
      return root;
    }
  }

  private static Node node(JsonParser parser) throws IOException {
    Map<String, Node> fields = new LinkedHashMap<>();
    List<Node> items = new ArrayList<>();
    String text = parser.getText();
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        fields.put(name, node(parser));
      }
    } else if (parser.currentToken() == JsonToken.START_ARRAY) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(node(parser));
      }
    }
    return new Node(text, fields, items);
  }

  record Node(String text, Map<String, Node> fields, List<Node> items) {
    Node get(String name) {
      assertTrue(fields.containsKey(name), "no " + name + " in " + fields.keySet());
      return fields.get(name);
    }

    String text(String name) {
      return get(name).text();
    }

    double number(String name) {
      return Double.parseDouble(text(name));
    }

    double[] numbers(String name) {
      return get(name).items().stream()
          .mapToDouble(item -> Double.parseDouble(item.text))
          .toArray();
    }
  }
}
