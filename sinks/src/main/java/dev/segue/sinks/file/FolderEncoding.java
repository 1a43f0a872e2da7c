package dev.segue.sinks.file;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.FileEncoder;
import dev.segue.sinks.spool.Merger;
import dev.segue.sinks.spool.Spool;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.io.OutputStream;

/** Makes the rows that waited for {@code publishEvery} files of an output folder. */
record FolderEncoding(OutputFolder folder, FileEncoder encoder) implements Spool.Encoding {
  private record NumberedFiles(String stem, FileEncoder encoder) implements Merger.Format {
    @Override
    public String newName(int index) {
      return OutputFolder.numbered(stem, index) + encoder.extension();
    }

    @Override
    public BatchWriter open(OutputStream out, StructType schema) throws IOException {
      return encoder.open(out, schema);
    }
  }

  @Override
  public Merger.Format formatFor(long lastBatch, int task) {
    return new NumberedFiles(folder.newStem(lastBatch, task), encoder);
  }
}
