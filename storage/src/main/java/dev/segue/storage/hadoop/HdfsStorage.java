package dev.segue.storage.hadoop;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.UUID;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * Storage on HDFS. A file is visible there while it is written, so it is written under another name
 * and then renamed.
 */
final class HdfsStorage extends HadoopStorage {
  private final DistributedFileSystem files;

  HdfsStorage(String root, DistributedFileSystem files) {
    super(root, files);
    this.files = files;
  }

  @Override
  FSDataOutputStream startFile(Path path) throws IOException {
    return files.createFile(path).create().overwrite(false).recursive().syncBlock().build();
  }

  @Override
  boolean rename(Path from, Path to) throws IOException {
    // The plain rename would move a file into a folder that has the target's name.
    files.mkdirs(to.getParent());
    files.rename(from, to, Options.Rename.NONE);
    return true;
  }

  @Override
  public boolean createExclusive(String path, byte[] content) throws IOException {
    try {
      place(path, content, Options.Rename.NONE);
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    place(path, content, Options.Rename.OVERWRITE);
  }

  private void place(String path, byte[] content, Options.Rename mode) throws IOException {
    call(
        path,
        target -> {
          Path aside = new Path(target.getParent(), "." + UUID.randomUUID() + ".tmp");
          try (OutputStream out = startFile(aside)) {
            out.write(content);
          }
          try {
            files.rename(aside, target, mode);
          } catch (IOException e) {
            files.delete(aside, false);
            throw e;
          }
          return target;
        });
  }
}
