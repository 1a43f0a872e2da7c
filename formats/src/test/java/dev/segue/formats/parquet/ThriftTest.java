package dev.segue.formats.parquet;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.util.HexFormat;
import org.apache.parquet.format.FileMetaData;
import org.junit.jupiter.api.Test;

class ThriftTest {
  @Test
  void aLongListNamesTheLimit() {
    // The footer's second field is a list, which claims 2,097,152 structs.
    byte[] footer = HexFormat.of().parseHex("29fc80808001");

    assertThatThrownBy(
            () ->
                Thrift.read(
                    new FileMetaData(), new ByteArrayInputStream(footer), 1 << 26, "the footer"))
        .hasMessageContaining("1048576 items for a list");
  }
}
