package dev.segue.storage.hadoop;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.VersionInfo;

/**
 * Storage on S3. An object appears whole when it is closed, and a move is a copy followed by a
 * delete.
 */
final class S3Storage extends HadoopStorage {
  private static final String ONLY_IF_ABSENT = "fs.option.create.conditional.overwrite";

  /** Skips the requests that look for a file or a folder of the same name. */
  private static final String NO_PROBES = "fs.s3a.create.performance";

  private static final int MOST_ATTEMPTS = 5;
  private static final long FIRST_PAUSE_MILLIS = 25;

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

  /** Hadoop before 3.4.2, which Spark 4.0 has, cannot make a write conditional. */
  @Override
  public void requireWritable(String path) throws IOException {
    if (!call(path, file -> files.hasPathCapability(file, ONLY_IF_ABSENT))) {
      throw new IOException(
          "writing to `"
              + path
              + "` needs conditional writes, which this S3 client (Hadoop "
              + VersionInfo.getVersion()
              + ") does not make."
              + "\n  Use Hadoop 3.4.2 or later, as Spark 4.1 does, and leave `fs.s3a.create.conditional.enabled` on.");
    }
  }

  @Override
  public boolean createExclusive(String path, byte[] content) throws IOException {
    requireWritable(path);
    return call(
        path,
        file -> {
          for (int attempt = 1; ; attempt++) {
            FSDataOutputStreamBuilder<?, ?> builder = builder(file);
            builder.must(ONLY_IF_ABSENT, true);
            try (OutputStream out = builder.build()) {
              out.write(content);
              return true;
            } catch (IOException e) {
              // This exception means HTTP 412. It is matched by name, since the S3 client is
              // optional.
              if (e.getClass().getSimpleName().equals("RemoteFileChangedException")) {
                return false;
              } else if (!HadoopFailures.isConflict(e) || attempt == MOST_ATTEMPTS) {
                throw e;
              }
            }
            pause(attempt);
          }
        });
  }

  /** The pause is random, so that two writers do not meet again. */
  private static void pause(int attempt) throws InterruptedIOException {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(FIRST_PAUSE_MILLIS << attempt));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for S3");
    }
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
