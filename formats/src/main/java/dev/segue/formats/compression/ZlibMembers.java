package dev.segue.formats.compression;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.InflaterInputStream;

/**
 * Inflates zlib streams that follow each other, where the JDK's reader would stop after the first.
 */
final class ZlibMembers extends InflaterInputStream {
  ZlibMembers(InputStream source) {
    super(source);
  }

  @Override
  public int read(byte[] target, int offset, int wanted) throws IOException {
    int count = super.read(target, offset, wanted);
    while (count < 0 && startNextMember()) {
      count = super.read(target, offset, wanted);
    }
    return count;
  }

  private boolean startNextMember() throws IOException {
    int unread = inf.getRemaining();
    if (unread == 0) {
      len = in.read(buf);
      unread = len;
    }
    if (unread > 0) {
      inf.reset();
      inf.setInput(buf, len - unread, unread);
    }
    return unread > 0;
  }
}
