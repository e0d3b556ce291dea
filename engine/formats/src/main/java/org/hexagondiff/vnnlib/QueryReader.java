package org.hexagondiff.vnnlib;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.vnnlib.Lexer.Token;

/** Reads a whole VNN-LIB file of either version. */
public final class QueryReader {
  private static final int GZIP_BUFFER = 1 << 16;

  private QueryReader() {}

  /** Reads a file, gzipped if its name ends in {@code .gz}. */
  public static Query read(Path file) {
    if (Files.isDirectory(file)) {
      throw new Refusal("this is a folder, not a VNN-LIB file");
    }
    try (InputStream raw = Files.newInputStream(file);
        InputStream text =
            file.toString().endsWith(".gz") ? new GZIPInputStream(raw, GZIP_BUFFER) : raw) {
      if (Files.size(file) > Limits.BYTES) {
        throw Lexer.tooLarge();
      }
      return read(text);
    } catch (NoSuchFileException e) {
      throw new Refusal("no such file", e);
    } catch (AccessDeniedException e) {
      throw new Refusal("permission denied", e);
    } catch (ZipException | EOFException e) {
      throw new Refusal("named *.gz, but truncated, damaged or not gzip data", e);
    } catch (IOException e) {
      throw new Refusal("cannot be read: " + e.getMessage(), e);
    }
  }

  static Query read(InputStream text) throws IOException {
    Lexer lexer = new Lexer(text);
    Scope scope = new FlatScope(lexer);
    Ties ties = new Ties();
    AssertionReader assertions = new AssertionReader(lexer, scope, ties);
    for (boolean first = true; lexer.token() != Token.END; first = false) {
      int line = lexer.line();
      if (!lexer.accept(Token.OPEN)) {
        throw lexer.expected(first ? "VNN-LIB text, which starts with '('," : "'('");
      }
      String command = lexer.word("a command");
      if (command.equals("assert")) {
        assertions.read();
      } else if (first && command.equals("vnnlib-version")) {
        scope = new TensorScope(lexer);
        assertions = new AssertionReader(lexer, scope, ties);
      } else {
        scope.command(command, line);
      }
      lexer.expect(Token.CLOSE);
    }
    List<Signature> networks = scope.networks();
    int untied = ties.firstUntied();
    if (networks.size() == 2 && untied < networks.get(1).input().size()) {
      String tie = "(== " + scope.inputName(0, untied) + " " + scope.inputName(1, untied) + ")";
      throw Lexer.refusal(
          networks.get(1).input().line(),
          "untied inputs are not supported: " + tie + " is not asserted outside every 'or'");
    }
    return new CaseBuilder(scope, networks).build(assertions.assertions());
  }
}
