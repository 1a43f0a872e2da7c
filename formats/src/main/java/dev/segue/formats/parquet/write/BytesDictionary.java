package dev.segue.formats.parquet.write;

import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Slices;
import dev.segue.spi.vector.Vector;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** A dictionary of strings. An entry of an incoming dictionary is hashed once, not once a row. */
final class BytesDictionary implements ChunkDictionary {
  private static final int[] SEEN_ONCE = {};
  private static final int MOST_TRANSLATIONS = 16;
  private static final int LARGEST_TRANSLATION = 1 << 18;

  private static final double MOST_DISTINCT_SHARE = 0.95;

  private final DataType type;
  private final KeyTable table = new KeyTable(0);

  /** For each entry of some incoming slices, its id here plus one. It keeps no slices alive. */
  private final Map<Slices, int[]> translations = new WeakHashMap<>();

  private int[] unknownEntries = {};
  private int[] starts = {};
  private int[] lengths = {};
  private int[] hashes = {};

  BytesDictionary(DataType type) {
    this.type = type;
  }

  @Override
  public void lookUp(Vector values, int[] ids) {
    BytesVector strings = (BytesVector) values;
    int[] incoming = strings.ids();
    int[] translation = incoming == null ? null : translationFor(strings);
    int count = strings.size();
    if (incoming == null || translation == null) {
      addAll(strings, ids);
      return;
    }
    int unknown = 0;
    int[] entries = unknownEntries.length < count ? new int[count] : unknownEntries;
    unknownEntries = entries;
    for (int i = 0; i < count; i++) {
      ids[i] = translation[incoming[i]] - 1;
      entries[unknown] = incoming[i];
      unknown += ids[i] >>> (Integer.SIZE - 1);
    }
    if (unknown > 0) {
      addAll(new BytesVector(type, unknown, strings.slices(), entries, null), ids);
      for (int i = 0; i < unknown; i++) {
        translation[entries[i]] = ids[i] + 1;
      }
      for (int i = 0; i < count; i++) {
        ids[i] = translation[incoming[i]] - 1;
      }
    }
  }

  @Override
  public int size() {
    return table.size();
  }

  @Override
  public int bytes() {
    return table.keyBytes() + Integer.BYTES * table.size();
  }

  @Override
  public boolean isMostlyDistinct(long values) {
    return size() > values * MOST_DISTINCT_SHARE;
  }

  @Override
  public Vector entries() {
    int size = table.size();
    int[] starts = new int[size];
    int[] lengths = new int[size];
    for (int id = 0; id < size; id++) {
      starts[id] = table.start(id);
      lengths[id] = table.length(id);
    }
    return new BytesVector(type, size, new Slices(table.data(), starts, lengths, size), null, null);
  }

  /** Ids may be a mere selection, so large slices get a translation only when they come again. */
  private int @Nullable [] translationFor(BytesVector strings) {
    Slices slices = strings.slices();
    int[] translation = translations.get(slices);
    if (translation != null && translation.length > 0) {
      return translation;
    }
    if (translations.size() >= MOST_TRANSLATIONS) {
      translations.clear();
    }
    boolean pays =
        translation == null
            ? slices.count() <= strings.size() / 2
            : slices.count() <= LARGEST_TRANSLATION;
    translation = pays ? new int[slices.count()] : SEEN_ONCE;
    translations.put(slices, translation);
    return pays ? translation : null;
  }

  private void addAll(BytesVector strings, int[] ids) {
    int count = strings.size();
    if (hashes.length < count) {
      starts = new int[count];
      lengths = new int[count];
      hashes = new int[count];
    }
    for (int row = 0; row < count; row++) {
      starts[row] = strings.start(row);
      lengths[row] = strings.length(row);
    }
    KeyHash.ofAll(strings.data(), starts, lengths, count, hashes);
    table.addAll(strings.data(), starts, lengths, hashes, count, ids);
  }
}
