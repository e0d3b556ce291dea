package org.hexagondiff.vnnlib;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import org.hexagondiff.graph.Refusal;

/** Splits bytes into tokens. The syntax is ASCII, so comments may be in any superset of it. */
final class Lexer {
  enum Token {
    OPEN("'('"),
    CLOSE("')'"),
    OPEN_INDEX("'['"),
    CLOSE_INDEX("']'"),
    COMMA("','"),
    WORD("a name"),
    END("the end of the file");

    private final String description;

    Token(String description) {
      this.description = description;
    }
  }

  private static final int QUOTED_LENGTH = 40;
  private static final boolean[] IN_WORD = new boolean[256];

  static {
    for (int c = '!'; c <= '~'; c++) {
      IN_WORD[c] = "()[],;".indexOf(c) < 0;
    }
  }

  private final InputStream in;
  private final byte[] buffer = new byte[1 << 16];
  private int position;
  private int filled;
  private long consumed;

  private final byte[] word = new byte[Limits.WORD_LENGTH];
  private int length;
  private Token token = Token.END;
  private int line = 1;
  private int tokenLine = 1;
  private int depth;
  private int outermostLine;

  Lexer(InputStream in) throws IOException {
    this.in = in;
    fill();
    if (startsWith(0xEF, 0xBB) && filled > 2 && buffer[2] == (byte) 0xBF) {
      position = 3;
    } else if (startsWith(0xFF, 0xFE) || startsWith(0xFE, 0xFF)) {
      throw new Refusal("the text is UTF-16 or UTF-32; save it as UTF-8");
    } else if (startsWith(0x1F, 0x8B)) {
      throw new Refusal("this is gzip data, which is unpacked once, and only if named *.gz");
    } else if (filled > 0 && buffer[0] == 0x08) {
      throw new Refusal("this looks like an ONNX model, not VNN-LIB; are the arguments swapped?");
    }
    advance();
  }

  Token token() {
    return token;
  }

  /** The line of the current token. */
  int line() {
    return tokenLine;
  }

  /** Steps over the current token if it is of this kind. */
  boolean accept(Token kind) throws IOException {
    if (token != kind) {
      return false;
    }
    advance();
    return true;
  }

  void expect(Token kind) throws IOException {
    if (!accept(kind)) {
      throw expected(kind.description);
    }
  }

  /** Takes a word; {@code what} names it for the message if there is none. */
  String word(String what) throws IOException {
    if (token != Token.WORD) {
      throw expected(what);
    }
    String text = text();
    advance();
    return text;
  }

  boolean atNumber() {
    int first = word[0];
    return token == Token.WORD
        && ((first >= '0' && first <= '9')
            || (length > 1 && (first == '-' || first == '+' || first == '.')));
  }

  BigDecimal number() throws IOException {
    BigDecimal value = Decimals.parse(word, length, tokenLine);
    if (value == null) {
      throw expected("a number");
    }
    advance();
    return value;
  }

  /** Takes a dimension or an index. */
  int natural() throws IOException {
    int value = token == Token.WORD ? Decimals.natural(text(), 0) : -1;
    if (value < 0) {
      throw expected("a whole number that is not negative");
    }
    advance();
    return value;
  }

  Refusal expected(String what) {
    if (token == Token.END && depth > 0) {
      return cutShort();
    }
    String found = token == Token.WORD ? quote(text()) : token.description;
    return refusal(tokenLine, "expected " + what + " but found " + found);
  }

  static Refusal refusal(int line, String cause) {
    return new Refusal("line " + line + ": " + cause);
  }

  static String quote(String text) {
    boolean cut = text.length() > QUOTED_LENGTH;
    return "'" + (cut ? text.substring(0, QUOTED_LENGTH) + "..." : text) + "'";
  }

  static Refusal tooLarge() {
    return new Refusal("larger than the limit of " + Limits.MEBIBYTES + " MiB, packed or unpacked");
  }

  private String text() {
    return new String(word, 0, length, ISO_8859_1);
  }

  private void advance() throws IOException {
    int c = skipBlanks();
    tokenLine = line;
    if (c < 0) {
      token = Token.END;
    } else if (IN_WORD[c]) {
      readWord();
    } else {
      position++;
      token = punctuation(c);
    }
  }

  private Token punctuation(int c) {
    return switch (c) {
      case '(' -> {
        if (depth++ == 0) {
          outermostLine = line;
        } else if (depth > Limits.NESTING) {
          throw refusal(line, "nested deeper than the limit of " + Limits.NESTING);
        }
        yield Token.OPEN;
      }
      case ')' -> {
        depth--;
        yield Token.CLOSE;
      }
      case '[' -> Token.OPEN_INDEX;
      case ']' -> Token.CLOSE_INDEX;
      case ',' -> Token.COMMA;
      default ->
          throw refusal(
              line,
              c < 0x80
                  ? "a control character (code " + c + "); this is binary or UTF-16, not VNN-LIB"
                  : "a character outside ASCII, such as a no-break space or a typographic minus,"
                      + " is allowed only in a comment");
    };
  }

  /** Returns the next byte that is part of a token without taking it, or -1 at the end. */
  private int skipBlanks() throws IOException {
    boolean comment = false;
    int previous = 0;
    while (position < filled || fill()) {
      int c = buffer[position] & 0xFF;
      if (c == '\n' || c == '\r') {
        comment = false;
        if (c == '\r' || previous != '\r') {
          line++;
        }
      } else if (c == ';') {
        comment = true;
      } else if (!comment && c != ' ' && c != '\t' && c != '\f') {
        return c;
      }
      previous = c;
      position++;
    }
    return -1;
  }

  private void readWord() throws IOException {
    token = Token.WORD;
    length = 0;
    while ((position < filled || fill()) && IN_WORD[buffer[position] & 0xFF]) {
      if (length == word.length) {
        throw refusal(
            line, "a name or number is longer than the limit of " + word.length + " characters");
      }
      word[length++] = buffer[position++];
    }
    // What is left of a word would otherwise be blamed as an unknown name.
    if (filled == 0 && depth > 0) {
      throw cutShort();
    }
  }

  private Refusal cutShort() {
    return refusal(outermostLine, "the file ends before this line's '(' is closed");
  }

  private boolean fill() throws IOException {
    position = 0;
    filled = in.readNBytes(buffer, 0, buffer.length);
    consumed += filled;
    if (consumed > Limits.BYTES) {
      throw tooLarge();
    }
    return filled > 0;
  }

  private boolean startsWith(int first, int second) {
    return filled > 1 && buffer[0] == (byte) first && buffer[1] == (byte) second;
  }
}
