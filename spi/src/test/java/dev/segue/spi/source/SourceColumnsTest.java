package dev.segue.spi.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import org.junit.jupiter.api.Test;

class SourceColumnsTest {
  @Test
  void aStoredNoteOfInferenceReachesNoFormat() {
    SourceColumns columns = SourceColumns.of(TypeParser.parseSchema("id bigint"));
    Node stored =
        ((Node.Entries) NodeWriter.write(columns))
            .with("notes", Node.Entries.EMPTY.with("inferred", Node.scalar(true)));

    assertThat(NodeReader.read(stored, SourceColumns.class)).isEqualTo(columns.withInferred(true));
  }
}
