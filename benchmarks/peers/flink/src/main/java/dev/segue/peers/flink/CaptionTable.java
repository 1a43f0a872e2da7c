package dev.segue.peers.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;

/** Nexmark's static table, which each task loads once. */
record CaptionTable() implements LookupTableSource {
  static final String NAME = "captions";

  /** Finds the captions of a code. It is public for Flink's generated code. */
  public static final class ByCode extends LookupFunction {
    private transient Map<Long, List<RowData>> captions;

    @Override
    public void open(FunctionContext context) throws IOException {
      try (Stream<String> lines = Files.lines(Path.of(ParquetFiles.INPUT, NAME, "part-0000.csv"))) {
        captions =
            lines.skip(1).map(ByCode::parse).collect(Collectors.groupingBy(row -> row.getLong(0)));
      }
    }

    @Override
    public Collection<RowData> lookup(RowData code) {
      return captions.getOrDefault(code.getLong(0), List.of());
    }

    private static RowData parse(String line) {
      String[] fields = line.split(",", 2);
      return GenericRowData.of(Long.parseLong(fields[0]), StringData.fromString(fields[1]));
    }
  }

  @Override
  public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
    return LookupFunctionProvider.of(new ByCode());
  }

  @Override
  public DynamicTableSource copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return NAME;
  }
}
