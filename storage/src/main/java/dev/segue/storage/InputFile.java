package dev.segue.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** An open file, for one thread. */
public interface InputFile extends Closeable {
  /** The path that it was opened with. */
  String path();

  /** Its length when it was opened. */
  long length();

  /** Whether its writer may add to it, so that a reader should hold back an unfinished end. */
  default boolean mayGrow() {
    return false;
  }

  /** Fills part of a buffer, or throws {@link EOFException} if the file ends first. */
  void readFully(long position, byte[] buffer, int offset, int count) throws IOException;

  /** An unbuffered view from a position up to {@link #length}. Closing it leaves the file open. */
  default InputStream streamFrom(long position) {
    return new InputFileStream(this, position);
  }
}
