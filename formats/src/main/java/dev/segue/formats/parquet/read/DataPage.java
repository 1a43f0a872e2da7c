package dev.segue.formats.parquet.read;

import dev.segue.formats.parquet.BitPacking;
import dev.segue.formats.parquet.FieldLevels;
import dev.segue.formats.parquet.FileChecks;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** The three streams of a data page of either version. Levels that are always zero are absent. */
record DataPage(
    @Nullable RunDecoder repetitions,
    @Nullable RunDecoder definitions,
    Encoding encoding,
    PageBytes values) {

  /** How many levels a page holds; none unless it is a data page. */
  static int entries(PageHeader header) {
    int entries = 0;
    if (header.getType() == PageType.DATA_PAGE) {
      entries = header.isSetData_page_header() ? header.getData_page_header().getNum_values() : -1;
    } else if (header.getType() == PageType.DATA_PAGE_V2) {
      entries =
          header.isSetData_page_header_v2() ? header.getData_page_header_v2().getNum_values() : -1;
    }
    FileChecks.require(entries >= 0, "a page does not say how many values it has");
    return entries;
  }

  static DataPage of(PageHeader header, PageBytes body, FieldLevels place) {
    if (header.getType() == PageType.DATA_PAGE_V2) {
      DataPageHeaderV2 page = header.getData_page_header_v2();
      return new DataPage(
          runs(body.slice(page.getRepetition_levels_byte_length()), place.repetition()),
          runs(body.slice(page.getDefinition_levels_byte_length()), place.definition()),
          page.getEncoding(),
          body);
    }
    DataPageHeader page = header.getData_page_header();
    return new DataPage(
        levels(body, page.getRepetition_level_encoding(), page.getNum_values(), place.repetition()),
        levels(body, page.getDefinition_level_encoding(), page.getNum_values(), place.definition()),
        page.getEncoding(),
        body);
  }

  private static @Nullable RunDecoder levels(
      PageBytes body, Encoding encoding, int count, int most) {
    if (most == 0) {
      return null;
    }
    if (encoding == Encoding.BIT_PACKED) {
      return RunDecoder.ofBitPacked(body, count, BitPacking.width(most));
    }
    FileChecks.require(encoding == Encoding.RLE, "a page's levels have an unknown encoding");
    return runs(body.slice(body.readInt()), most);
  }

  private static @Nullable RunDecoder runs(PageBytes bytes, int most) {
    return most == 0 ? null : new RunDecoder(bytes, BitPacking.width(most));
  }
}
