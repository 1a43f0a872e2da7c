package dev.segue.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.segue.formats.parquet.FieldLevels;
import dev.segue.formats.parquet.FileChecks;
import dev.segue.formats.parquet.SchemaNode;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Reads one column chunk, holding one page and the dictionary at a time. */
final class LeafReader implements FieldReader {
  private static final int LOOK_AHEAD = 1024;
  private static final int DICTIONARY_ENTRY_BYTES = 8;

  private final SchemaNode.Leaf leaf;
  private final FieldLevels place;
  private final PageReader pages;
  private final PageReader.Lifetime lifetime;
  private final Levels levels = new Levels();
  private final List<Vector> pieces = new ArrayList<>();
  private long entriesInLaterPages;
  private @Nullable Vector dictionary;
  private @Nullable DataPage page;
  private @Nullable ValueDecoder decoder;
  private int leftInPage;
  private long longestEntry;

  /** While no null has turned up in a column outside lists, its levels are not written out. */
  private boolean levelsImplied;

  /** Repetition levels are decoded ahead, since only the next row's start shows a row's end. */
  private final int[] ahead;

  private int aheadStart;
  private int aheadEnd;

  LeafReader(SchemaNode.Leaf leaf, PageReader pages, long entries) {
    this.leaf = leaf;
    this.place = leaf.place();
    this.pages = pages;
    entriesInLaterPages = entries;
    boolean bytes =
        leaf.physical() == Type.BYTE_ARRAY || leaf.physical() == Type.FIXED_LEN_BYTE_ARRAY;
    lifetime = bytes ? PageReader.Lifetime.KEPT : PageReader.Lifetime.PASSING;
    ahead = new int[place.repetition() > 0 ? LOOK_AHEAD : 0];
  }

  @Override
  public DataType type() {
    return leaf.type();
  }

  @Override
  public Levels levels() {
    if (levelsImplied) {
      levels.reserve(levels.size);
      Arrays.fill(levels.definitions, 0, levels.size, place.definition());
      levelsImplied = false;
    }
    return levels;
  }

  @Override
  public Vector read(int rows) throws IOException {
    decode(rows);
    Vector values = VectorAssembler.join(leaf.type(), pieces);
    pieces.clear();
    if (values.size() == levels.size) {
      return values;
    }
    int slots = levels.slots(place);
    boolean[] nulls = levels.nulls(place, slots);
    return nulls == null ? values : VectorAssembler.spread(values, nulls);
  }

  /**
   * The most bytes that the last read's values stand for, if they came from a dictionary of text.
   */
  long mostSharedBytes() {
    return longestEntry * levels.size;
  }

  /** Passes over rows. Pages that state their rows are not read, let alone decoded. */
  void skip(long rows, int step) throws IOException {
    long left = rows;
    if (place.repetition() == 0 && leftInPage <= left) {
      left -= leftInPage;
      leftInPage = 0;
    }
    while (left > 0 && leftInPage == 0) {
      PageHeader header = nextDataHeader();
      long pageRows =
          place.repetition() == 0
              ? DataPage.entries(header)
              : header.getType() == PageType.DATA_PAGE_V2
                  ? header.getData_page_header_v2().getNum_rows()
                  : -1;
      if (pageRows > 0 && pageRows <= left) {
        pages.skipBody(header);
        left -= pageRows;
      } else {
        open(header);
      }
    }
    for (; left > 0; left -= step) {
      decode((int) Math.min(left, step));
      pieces.clear();
    }
  }

  private void decode(int rows) throws IOException {
    levels.size = 0;
    levelsImplied = place.repetition() == 0;
    if (place.repetition() > 0) {
      decodeRepeated(rows);
      return;
    }
    while (levels.size < rows) {
      if (leftInPage == 0) {
        open(nextDataHeader());
      }
      decodeEntries(Math.min(leftInPage, rows - levels.size));
    }
  }

  private void decodeRepeated(int rows) throws IOException {
    int started = 0;
    while (leftInPage > 0 || entriesInLaterPages > 0) {
      if (leftInPage == 0) {
        open(nextDataHeader());
      }
      int count = 0;
      for (; count < leftInPage; count++) {
        if (aheadStart == aheadEnd) {
          lookAhead(count);
        }
        int repetition = ahead[aheadStart];
        if (repetition == 0 && started == rows) {
          decodeEntries(count);
          return;
        }
        started += repetition == 0 ? 1 : 0;
        FileChecks.require(started > 0, "a list continues a row that never started");
        levels.reserve(levels.size + count + 1L);
        levels.repetitions[levels.size + count] = repetition;
        aheadStart++;
      }
      decodeEntries(count);
    }
    FileChecks.require(started == rows, "a column ends before its rows do");
  }

  private void lookAhead(int taken) {
    aheadStart = 0;
    aheadEnd = Math.min(ahead.length, leftInPage - taken);
    requireNonNull(requireNonNull(page).repetitions()).read(ahead, 0, aheadEnd, place.repetition());
  }

  /** Decodes the definition levels and values of the current page's next entries. */
  private void decodeEntries(int count) {
    if (count == 0) {
      return;
    }
    DataPage current = requireNonNull(page);
    RunDecoder definitions = current.definitions();
    int present = count;
    if (definitions != null && !(levelsImplied && definitions.skipRun(place.definition(), count))) {
      int end = levels.size + count;
      levels().reserve(end);
      definitions.read(levels.definitions, levels.size, end, place.definition());
      for (int i = levels.size; i < end; i++) {
        present -= levels.definitions[i] == place.definition() ? 0 : 1;
      }
    }
    levels.size += count;
    leftInPage -= count;
    if (present > 0) {
      // A page of nulls may have no bytes for values, not even their encoding's header.
      if (decoder == null) {
        decoder = ValueDecoders.of(leaf, current.encoding(), current.values(), dictionary);
      }
      pieces.add(decoder.read(present));
    }
  }

  private PageHeader nextDataHeader() throws IOException {
    FileChecks.require(entriesInLaterPages > 0, "a column ends before its rows do");
    while (true) {
      PageHeader header = pages.nextHeader();
      int entries = DataPage.entries(header);
      if (entries > 0) {
        FileChecks.require(
            entries <= entriesInLaterPages, "a page has more values than its column");
        entriesInLaterPages -= entries;
        return header;
      } else if (header.getType() == PageType.DICTIONARY_PAGE) {
        readDictionary(header);
      } else {
        pages.skipBody(header);
      }
    }
  }

  private void open(PageHeader header) throws IOException {
    page = DataPage.of(header, pages.readBody(header, lifetime), place);
    decoder = null;
    leftInPage = DataPage.entries(header);
  }

  private void readDictionary(PageHeader header) throws IOException {
    DictionaryPageHeader description = header.getDictionary_page_header();
    FileChecks.require(
        description != null && description.getNum_values() >= 0,
        "a dictionary does not say how many values it has");
    int count = description.getNum_values();
    FileChecks.affordable((long) count * DICTIONARY_ENTRY_BYTES, "a dictionary");
    Vector stored = new PlainDecoder(leaf, pages.readBody(header, lifetime)).read(count);
    dictionary = leaf.interpret(stored);
    for (int entry = 0; stored instanceof BytesVector text && entry < count; entry++) {
      longestEntry = Math.max(longestEntry, text.length(entry));
    }
  }
}
