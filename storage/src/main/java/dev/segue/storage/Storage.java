package dev.segue.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;

/**
 * Files on any store. A path is an absolute local path or a URI, with {@code /} between its parts,
 * and is never percent-decoded. Implementations are safe for use by several threads.
 *
 * <p>A call that throws may or may not have taken effect. A missing file is a {@link
 * java.nio.file.NoSuchFileException}, and a store that does not answer a {@link
 * StorageUnavailableException}.
 */
public interface Storage extends Closeable {
  /** Describes a file or folder, or is empty if there is none. */
  Optional<FileInfo> stat(String path) throws IOException;

  /** Lists a folder's direct children in no order. A missing folder has none. */
  List<FileInfo> list(String folder) throws IOException;

  /** Opens a file for reading at any position. */
  InputFile open(String path) throws IOException;

  /**
   * Starts a file under a name that nobody else uses, making its folders. Once {@code close}
   * returns, the content and the name survive a power cut; until then the file may be partial.
   */
  OutputStream create(String path) throws IOException;

  /** As {@link #create}, for a file that may be large and will not be read soon. */
  default OutputStream createUncached(String path) throws IOException {
    return create(path);
  }

  /**
   * Creates a file whole and durably, unless the name is taken. Of several callers one wins.
   *
   * @return false if the file already existed
   */
  boolean createExclusive(String path, byte[] content) throws IOException;

  /**
   * Replaces a hint cheaply. A power cut may undo that or leave it empty, and a reader at the same
   * moment may see a mixture.
   */
  void overwrite(String path, byte[] content) throws IOException;

  /**
   * Moves a file durably, making the target's folders. Readers see the target whole or not at all.
   * After a crash both names may exist.
   *
   * @throws java.nio.file.FileAlreadyExistsException if the target exists
   */
  void move(String from, String to) throws IOException;

  /**
   * As {@link #move}, but the file also keeps its first name if the store can do that without a
   * copy.
   */
  default void link(String from, String to) throws IOException {
    move(from, to);
  }

  /** Deletes a file or an empty folder, if it exists. A power cut may bring it back. */
  void delete(String path) throws IOException;

  /**
   * Takes a lock that ends with this process, or is empty if another holds it. A store without
   * locks grants every request, and its users rely on fencing.
   */
  Optional<Closeable> tryLock(String path) throws IOException;

  /** Throws if this process could not write safely below a path. It writes nothing. */
  default void requireWritable(String path) throws IOException {}

  /** Reads a whole small file. */
  default byte[] readAll(String path) throws IOException {
    try (InputFile file = open(path)) {
      byte[] content = new byte[Math.toIntExact(file.length())];
      file.readFully(0, content, 0, content.length);
      return content;
    }
  }
}
