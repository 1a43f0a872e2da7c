package dev.segue.formats.protobuf;

import com.google.protobuf.AnyProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.SourceContextProto;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.TypeProto;
import com.google.protobuf.WrappersProto;
import dev.segue.spi.error.SegueException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Links files with their imports. A registry leaves the standard ones out, so those are built in.
 */
final class ProtoLinker {
  private static final List<FileDescriptor> LIBRARY_FILES =
      List.of(
          AnyProto.getDescriptor(),
          DurationProto.getDescriptor(),
          EmptyProto.getDescriptor(),
          FieldMaskProto.getDescriptor(),
          StructProto.getDescriptor(),
          TimestampProto.getDescriptor(),
          SourceContextProto.getDescriptor(),
          TypeProto.getDescriptor(),
          WrappersProto.getDescriptor());

  private static final Map<String, String> STANDARD_MESSAGES =
      Map.of(
          "confluent/type/decimal.proto",
              "Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }",
          "google/type/date.proto", "Date { int32 year = 1; int32 month = 2; int32 day = 3; }",
          "google/type/decimal.proto", "Decimal { string value = 1; }",
          "google/type/latlng.proto", "LatLng { double latitude = 1; double longitude = 2; }",
          "google/type/money.proto",
              "Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }",
          "google/type/timeofday.proto",
              "TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }");

  private final Map<String, FileDescriptorProto> files;
  private final Map<String, FileDescriptor> linked = new HashMap<>();
  private final Set<String> started = new HashSet<>();

  ProtoLinker(Map<String, FileDescriptorProto> files) {
    this.files = files;
    LIBRARY_FILES.forEach(file -> linked.put(file.getName(), file));
  }

  /** A missing import may hold only options, so it is a fault only of the fields that need it. */
  FileDescriptor link(String name) {
    FileDescriptor done = linked.get(name);
    if (done != null) {
      return done;
    } else if (!started.add(name)) {
      throw new SegueException("the Protobuf file `" + name + "` imports itself");
    }
    FileDescriptorProto file = files.containsKey(name) ? files.get(name) : standard(name);
    FileDescriptor[] imports =
        file.getDependencyList().stream()
            .filter(
                each ->
                    linked.containsKey(each)
                        || files.containsKey(each)
                        || STANDARD_MESSAGES.containsKey(each))
            .map(this::link)
            .toArray(FileDescriptor[]::new);
    try {
      done = FileDescriptor.buildFrom(file, imports, true);
    } catch (DescriptorValidationException e) {
      throw new SegueException(
          "the Protobuf schema is not valid"
              + (imports.length < file.getDependencyCount()
                  ? " without all of its imports: "
                  : ": ")
              + e.getMessage(),
          e);
    }
    linked.put(name, done);
    return done;
  }

  private static FileDescriptorProto standard(String name) {
    String folder = name.substring(0, name.lastIndexOf('/'));
    return ProtoSources.parse(
        name,
        "syntax = \"proto3\"; package "
            + folder.replace('/', '.')
            + "; message "
            + STANDARD_MESSAGES.get(name));
  }
}
