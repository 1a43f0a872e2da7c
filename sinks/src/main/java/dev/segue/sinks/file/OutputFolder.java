package dev.segue.sinks.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.text.Numbers;
import dev.segue.storage.FileInfo;
import dev.segue.storage.StoragePaths;
import java.io.Serializable;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names that one query uses in its output folder.
 *
 * <pre>
 * part-BATCH-TASK-QUERY-ATTEMPT.parquet             published
 * _segue/QUERY.wrote                                the query has published here
 * _segue/QUERY.batch-BATCH                       the last batch that it has published
 * _segue/QUERY/EPOCH_part-....parquet.staged        waits for its batch to commit
 * _segue/QUERY/EPOCH_part-....list                  where a partitioned task's files go
 * _segue/QUERY/EPOCH_part-....list.N.staged         the file on that list's line N
 * _segue/QUERY/EPOCH_part-....spool                 a task's rows under publishEvery
 * _segue/QUERY.waiting/                             where they wait once committed
 * </pre>
 *
 * @param query a digest of the query's id
 */
record OutputFolder(String path, String query) implements Serializable {
  private static final String STAGED = ".staged";
  private static final String LIST = ".list";
  private static final String SPOOL = ".spool";
  private static final Pattern BATCH = Pattern.compile("part-(\\d{12,18})-");
  private static final int BATCH_DIGITS = 12;
  private static final int SERIAL_DIGITS = 5;

  static OutputFolder of(String path, String queryId) {
    long digest = 0xcbf29ce484222325L;
    for (byte next : queryId.getBytes(UTF_8)) {
      digest = (digest ^ (next & 0xff)) * 0x100000001b3L;
    }
    return new OutputFolder(path, HexFormat.of().toHexDigits(digest));
  }

  String marker() {
    return staging() + ".wrote";
  }

  String staging() {
    return StoragePaths.child(path, "_segue/" + query);
  }

  String spool() {
    return staging() + ".waiting";
  }

  String staged(String name) {
    return StoragePaths.child(staging(), name);
  }

  String published(String name) {
    return StoragePaths.child(path, name);
  }

  boolean isOwn(FileInfo file) {
    return file.name().contains("-" + query + "-");
  }

  /** The batch that wrote a published file, or -1 if its name does not say. */
  static long batchOf(String fileName) {
    Matcher name = BATCH.matcher(fileName);
    return name.lookingAt() ? Long.parseLong(name.group(1)) : -1;
  }

  /** How the files of a new attempt start. Such names sort by batch, and then by task. */
  String newStem(long batchId, int task) {
    String attempt = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    return prefixOf(batchId) + padded(task, SERIAL_DIGITS) + "-" + query + "-" + attempt;
  }

  /** How the names of a batch's files start. */
  static String prefixOf(long batchId) {
    return "part-" + padded(batchId, BATCH_DIGITS) + "-";
  }

  static String numbered(String stem, int number) {
    return stem + "-" + padded(number, SERIAL_DIGITS);
  }

  static String stagedName(long epoch, String publishedName) {
    return epoch + "_" + publishedName + STAGED;
  }

  static String publishedName(String stagedName) {
    return stagedName.substring(stagedName.indexOf('_') + 1, stagedName.length() - STAGED.length());
  }

  static String listName(long epoch, String stem) {
    return epoch + "_" + stem + LIST;
  }

  static boolean isList(String stagedName) {
    return stagedName.endsWith(LIST);
  }

  static String spoolName(long epoch, String stem) {
    return epoch + "_" + stem + SPOOL;
  }

  static boolean isSpool(String stagedName) {
    return stagedName.endsWith(SPOOL);
  }

  static String listedName(String listName, int line) {
    return listName + "." + line + STAGED;
  }

  /** The run that staged a file. What no run named is later than all, so that none deletes it. */
  static long epochOf(String stagedName) {
    long epoch = Numbers.parseLong(stagedName.substring(0, Math.max(0, stagedName.indexOf('_'))));
    return epoch == Numbers.INVALID ? Long.MAX_VALUE : epoch;
  }

  private static String padded(long number, int digits) {
    String text = Long.toString(number);
    return "0".repeat(Math.max(0, digits - text.length())) + text;
  }
}
