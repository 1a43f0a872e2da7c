package dev.segue.formats.text;

import dev.segue.spi.bytes.ByteWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;

/**
 * Turns text of any encoding into UTF-8. What cannot be decoded becomes invalid UTF-8, and so a bad
 * record in its own place. A library's encoder would refuse to write that.
 */
final class Transcoder extends InputStream {
  private static final String LONE_SURROGATE = String.valueOf(Character.MAX_LOW_SURROGATE);

  private final Reader reader;
  private final char[] characters = new char[2048];
  private final ByteWriter encoded = new ByteWriter(3 * 2048);
  private int served;

  Transcoder(InputStream source, Charset charset) {
    reader =
        new InputStreamReader(
            source,
            charset
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(LONE_SURROGATE));
  }

  @Override
  public int read() throws IOException {
    return served < encoded.size() || refill() ? encoded.array()[served++] & 0xff : -1;
  }

  @Override
  public int read(byte[] target, int offset, int wanted) throws IOException {
    if (served == encoded.size() && !refill()) {
      return -1;
    }
    int count = Math.min(wanted, encoded.size() - served);
    System.arraycopy(encoded.array(), served, target, offset, count);
    served += count;
    return count;
  }

  private boolean refill() throws IOException {
    int count = reader.read(characters, 0, characters.length - 1);
    if (count > 0 && Character.isHighSurrogate(characters[count - 1])) {
      count += Math.max(0, reader.read(characters, count, 1));
    }
    encoded.resize(0);
    served = 0;
    int position = 0;
    while (position < count) {
      int codePoint = Character.codePointAt(characters, position, count);
      Utf8.write(codePoint, encoded);
      position += Character.charCount(codePoint);
    }
    return count > 0;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
