package dev.segue.formats.parquet;

import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.format.InterningProtocol;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolException;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Parses footers and page headers with tighter limits than the library's own entry points set. */
public final class Thrift {
  private static final int LONGEST_STRING = 32 << 20;
  private static final int LONGEST_LIST = 1 << 20;

  private Thrift() {}

  /**
   * Fills a structure from a stream.
   *
   * @param available the most bytes that it can span, which bounds its strings and lists
   */
  public static <T extends TBase<?, ?>> T read(
      T structure, InputStream in, long available, String what) throws IOException {
    try {
      structure.read(
          new InterningProtocol(
              new TCompactProtocol(
                  new TIOStreamTransport(in),
                  Math.min(available, LONGEST_STRING),
                  Math.min(available, LONGEST_LIST))));
      return structure;
    } catch (TException | RuntimeException | StackOverflowError e) {
      // Thrift skips unknown fields by recursion, so their nesting can exhaust the stack.
      if (e.getCause() instanceof IOException failedRead) {
        throw failedRead;
      }
      if (e instanceof TProtocolException refusal
          && refusal.getType() == TProtocolException.SIZE_LIMIT
          && available > LONGEST_LIST) {
        throw FileChecks.damaged(
            what
                + " cannot be parsed within the limits of "
                + (LONGEST_STRING >> 20)
                + " MiB for a value and "
                + LONGEST_LIST
                + " items for a list",
            e);
      }
      throw FileChecks.damaged(what + " cannot be parsed", e);
    }
  }
}
