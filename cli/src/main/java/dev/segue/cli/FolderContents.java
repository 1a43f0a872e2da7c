package dev.segue.cli;

import static java.util.Objects.requireNonNullElse;

import dev.segue.formats.compression.Codec;
import dev.segue.formats.compression.FileDecompressor;
import dev.segue.storage.FileInfo;
import dev.segue.storage.HiddenNames;
import dev.segue.storage.InputFile;
import dev.segue.storage.ParallelCalls;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a file or folder holds: data in one format, and perhaps stray files such as a README.
 *
 * @param format the name of the source that reads the data
 */
record FolderContents(String format, List<FileInfo> data, List<FileInfo> strays) {
  private static final int HEAD_BYTES = 4096;
  private static final Map<String, String> FORMATS =
      Map.of(
          "parquet", "parquet", "parq", "parquet", "avro", "avro", "json", "json", "jsonl", "json",
          "ndjson", "json", "csv", "csv", "tsv", "csv");
  private static final Pattern NEVER_DATA =
      Pattern.compile(
          "(?i)(readme|licen[cs]e|notice|changelog|copying|makefile)(\\.txt)?"
              + "|.*\\.(md|rst|html?|pdf|docx?|xlsx?|png|jpe?g|gif|svg|zip|py|ipynb|sh|sql|ya?ml|toml|ini|avsc|proto|md5|sha\\d+)");
  private static final Pattern EXTENSION = Pattern.compile("\\.\\p{Alpha}+$");
  private static final Pattern FIRST_WORD = Pattern.compile("\\p{Alpha}+");

  /**
   * Tells the format by the first bytes of a file, and among the text formats by its name too.
   * Empty if there are no files.
   */
  static Optional<FolderContents> of(Storage storage, FileInfo entry, int mostFiles)
      throws IOException {
    List<FileInfo> files = filesIn(storage, entry, mostFiles);
    if (files.isEmpty()) {
      return Optional.empty();
    }
    List<FileInfo> likely = files.stream().filter(FolderContents::mayBeData).toList();
    if (likely.isEmpty()) {
      return Optional.of(new FolderContents(formatOf(storage, files.get(0)), files, List.of()));
    }
    FileInfo sample = sampleOf(likely);
    String format = formatOf(storage, sample);
    String named = formatByName(sample.name());
    Map<String, Boolean> isDataByPattern = new HashMap<>();
    List<FileInfo> data = new ArrayList<>();
    List<FileInfo> strays = new ArrayList<>();
    for (FileInfo file : files) {
      String pattern = patternOf(file.name());
      if (mayBeData(file) && !isDataByPattern.containsKey(pattern)) {
        isDataByPattern.put(pattern, named == null || isLike(storage, file, named));
      }
      (mayBeData(file) && isDataByPattern.getOrDefault(pattern, false) ? data : strays).add(file);
    }
    return Optional.of(new FolderContents(format, data, strays));
  }

  static boolean isFileFormat(String source) {
    return FORMATS.containsValue(source);
  }

  /** A glob, below the folder, for the names that the data has. */
  String glob() {
    List<String> patterns =
        data.stream()
            .map(file -> patternOf(file.name()))
            .distinct()
            .map(this::withoutStrays)
            .sorted()
            .toList();
    return "**/"
        + (patterns.size() == 1
            ? patterns.get(0)
            : patterns.stream().collect(Collectors.joining(",", "{", "}")));
  }

  /**
   * Keeps {@code README.txt} out of {@code *.txt} by its first letter, if no data starts with that.
   */
  private String withoutStrays(String pattern) {
    String initials =
        strays.stream()
            .map(FileInfo::name)
            .filter(name -> pattern.startsWith("*") && patternOf(name).equals(pattern))
            .map(name -> name.substring(0, 1))
            .distinct()
            .filter(initial -> data.stream().noneMatch(file -> file.name().startsWith(initial)))
            .collect(Collectors.joining());
    return initials.isEmpty() ? pattern : "[!" + initials + "]" + pattern;
  }

  private static List<FileInfo> filesIn(Storage storage, FileInfo entry, int mostFiles)
      throws IOException {
    List<FileInfo> files = new ArrayList<>();
    List<FileInfo> level = List.of(entry);
    while (!level.isEmpty() && files.size() < mostFiles) {
      level.stream().filter(child -> !child.isFolder() && child.length() > 0).forEach(files::add);
      List<FileInfo> folders = level.stream().filter(FileInfo::isFolder).toList();
      level =
          ParallelCalls.each(entry.path(), folders, folder -> storage.list(folder.path())).stream()
              .flatMap(List::stream)
              .filter(child -> !HiddenNames.isHidden(child))
              .limit(mostFiles)
              .toList();
    }
    files.sort(Comparator.comparing(FileInfo::path));
    return files;
  }

  private static boolean mayBeData(FileInfo file) {
    return !NEVER_DATA.matcher(file.name()).matches();
  }

  /** The first file of the format that, by the names, has the most bytes. */
  private static FileInfo sampleOf(List<FileInfo> files) {
    Map<String, List<FileInfo>> byFormat = new TreeMap<>();
    for (FileInfo file : files) {
      String format = formatByName(file.name());
      if (format != null) {
        byFormat.computeIfAbsent(format, unused -> new ArrayList<>()).add(file);
      }
    }
    return byFormat.isEmpty()
        ? files.get(0)
        : Collections.max(byFormat.values(), Comparator.comparingLong(FolderContents::bytesIn))
            .get(0);
  }

  private static long bytesIn(List<FileInfo> files) {
    return files.stream().mapToLong(FileInfo::length).sum();
  }

  /** Any text passes for CSV, so only a name can show that format. */
  private static boolean isLike(Storage storage, FileInfo file, String format) throws IOException {
    String named = formatByName(file.name());
    return named != null
        ? named.equals(format)
        : !format.equals("csv") && formatOf(storage, file).equals(format);
  }

  /** A glob for a name and its like: by its extensions, or else by how it starts. */
  private static String patternOf(String name) {
    Matcher extension = EXTENSION.matcher(Codec.withoutSuffix(name));
    if (extension.find()) {
      return "*" + name.substring(extension.start());
    }
    Matcher word = FIRST_WORD.matcher(name);
    return word.lookingAt() ? word.group() + "*" : "[!A-Za-z]*";
  }

  static @Nullable String formatByName(String name) {
    String bare = Codec.withoutSuffix(name.toLowerCase(Locale.ROOT));
    return FORMATS.get(bare.substring(bare.lastIndexOf('.') + 1));
  }

  private static String formatOf(Storage storage, FileInfo file) throws IOException {
    String head;
    try (InputFile input = storage.open(file.path());
        InputStream bytes = expanded(input, file.name())) {
      head = new String(bytes.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
    }
    if (head.startsWith("PAR1")) {
      return "parquet";
    } else if (head.startsWith("Obj\1")) {
      return "avro";
    }
    // Skip a byte-order mark, and the zero bytes of UTF-16, before the first character.
    boolean isJson =
        Pattern.compile("[\\s\\x00\\xEF\\xBB\\xBF\\xFE\\xFF]*+[{\\[]").matcher(head).lookingAt();
    return requireNonNullElse(formatByName(file.name()), isJson ? "json" : "csv");
  }

  private static InputStream expanded(InputFile file, String name) throws IOException {
    byte[] start = file.streamFrom(0).readNBytes(Codec.HEAD_BYTES);
    Codec codec = Codec.of(name, start, start.length);
    return codec == null ? file.streamFrom(0) : new FileDecompressor(file, name, codec);
  }
}
