package dev.segue.benchmarks.kernels;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.parquet.ParquetFile;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.InputFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Encodes and decodes a Parquet file in memory. */
public class ParquetBenchmark extends KernelBenchmark {
  @Param({"NONE", "SNAPPY", "ZSTD"})
  public Compression compression = Compression.SNAPPY;

  private final List<Batch> batches = SampleEvents.batches();
  private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
  private InputFile file = new MemoryFile(new byte[0]);

  @Setup
  public void writeFile() throws IOException {
    encode();
    file = new MemoryFile(buffer.toByteArray());
  }

  @Benchmark
  public int encode() throws IOException {
    buffer.reset();
    try (BatchWriter writer =
        new ParquetFileEncoder(compression).open(buffer, SampleEvents.SCHEMA)) {
      for (Batch batch : batches) {
        writer.write(batch);
      }
    }
    return buffer.size();
  }

  @Benchmark
  public void decode(Blackhole sink) throws IOException {
    ParquetFile footer = ParquetFile.read(file, file.path());
    for (int group = 0; group < footer.rowGroups(); group++) {
      footer.read(
          file,
          group,
          0,
          footer.rows(group),
          Projection.all(SampleEvents.SCHEMA),
          sink::consume,
          new NoProblems());
    }
  }

  private record MemoryFile(byte[] content) implements InputFile {
    @Override
    public String path() {
      return "events.parquet";
    }

    @Override
    public long length() {
      return content.length;
    }

    @Override
    public void readFully(long position, byte[] target, int offset, int count) {
      System.arraycopy(content, (int) position, target, offset, count);
    }

    @Override
    public void close() {}
  }

  private static final class NoProblems implements ReadProblems {
    @Override
    public void malformed(String position, String record, String message) {
      throw new IllegalStateException(message);
    }

    @Override
    public void unknownField(String name, String position) {
      throw new IllegalStateException(name);
    }
  }
}
