package dev.segue.storage.hadoop;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Storage on S3. An object appears whole when it is closed, and a move is a copy followed by a
 * delete.
 */
final class S3Storage extends HadoopStorage {
  private static final String ONLY_IF_ABSENT = "fs.option.create.conditional.overwrite";

  /** Skips the requests that look for a file or a folder of the same name. */
  private static final String NO_PROBES = "fs.s3a.create.performance";

  private final FileSystem files;

  S3Storage(String root, FileSystem files) {
    super(root, files);
    this.files = files;
  }

  @Override
  FSDataOutputStream startFile(Path path) throws IOException {
    return builder(path).build();
  }

  @Override
  boolean rename(Path from, Path to) throws IOException {
    return files.rename(from, to);
  }

  @Override
  public boolean createExclusive(String path, byte[] content) throws IOException {
    return call(
        path,
        file -> {
          FSDataOutputStreamBuilder<?, ?> builder = builder(file);
          builder.must(ONLY_IF_ABSENT, true);
          try (OutputStream out = builder.build()) {
            out.write(content);
          } catch (IOException e) {
            // This exception means HTTP 412. It is matched by name, since the S3 client is
            // optional.
            if (e.getClass().getSimpleName().equals("RemoteFileChangedException")) {
              return false;
            }
            throw e;
          }
          return true;
        });
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    try (OutputStream out = create(path)) {
      out.write(content);
    }
  }

  private FSDataOutputStreamBuilder<?, ?> builder(Path path) {
    FSDataOutputStreamBuilder<?, ?> builder = files.createFile(path);
    builder.create().overwrite(true).recursive().opt(NO_PROBES, true);
    return builder;
  }
}
