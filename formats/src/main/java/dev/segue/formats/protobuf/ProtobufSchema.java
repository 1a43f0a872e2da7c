package dev.segue.formats.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The type of a message. */
public final class ProtobufSchema {
  private static final String MAIN_FILE = "segue/main.proto";

  private final Descriptor message;

  private ProtobufSchema(Descriptor message) {
    this.message = message;
  }

  /**
   * A message of a descriptor set, as {@code protoc --descriptor_set_out} writes it.
   *
   * @param name its full name, or a short one that no other message has
   */
  public static ProtobufSchema ofDescriptorSet(byte[] set, String name) {
    Map<String, FileDescriptorProto> files = new LinkedHashMap<>();
    try {
      FileDescriptorSet.parseFrom(set)
          .getFileList()
          .forEach(file -> files.put(file.getName(), file));
    } catch (InvalidProtocolBufferException e) {
      throw new SegueException(
          "this is not a descriptor set. Make one with `protoc --include_imports --descriptor_set_out=FILE`.",
          e);
    }
    ProtoLinker linker = new ProtoLinker(files);
    Map<String, Descriptor> messages = new LinkedHashMap<>();
    files.keySet().forEach(file -> collect(linker.link(file).getMessageTypes(), messages));
    return named(name, messages);
  }

  /** Another message of this one's file, by its name. */
  public ProtobufSchema sibling(String name) {
    Map<String, Descriptor> messages = new LinkedHashMap<>();
    collect(message.getFile().getMessageTypes(), messages);
    return named(name, messages);
  }

  private static ProtobufSchema named(String name, Map<String, Descriptor> messages) {
    List<Descriptor> named =
        messages.containsKey(name)
            ? List.of(messages.get(name))
            : messages.values().stream().filter(each -> each.getName().equals(name)).toList();
    if (named.size() != 1) {
      throw Names.unknown("message", name, List.copyOf(messages.keySet()));
    }
    return new ProtobufSchema(named.get(0));
  }

  /**
   * A message of a {@code .proto} file.
   *
   * @param imports the text of the files that it imports, by name
   * @param indexes the message's position in the file, and then in each message around it
   */
  public static ProtobufSchema ofSource(
      String text, Map<String, String> imports, List<Integer> indexes) {
    Map<String, FileDescriptorProto> files = new HashMap<>();
    imports.forEach((name, source) -> files.put(name, ProtoSources.parse(name, source)));
    files.put(MAIN_FILE, ProtoSources.parse(MAIN_FILE, text));
    List<Descriptor> choices = new ProtoLinker(files).link(MAIN_FILE).getMessageTypes();
    Descriptor chosen = null;
    for (int index : indexes) {
      if (index < 0 || index >= choices.size()) {
        throw new SegueException("the Protobuf schema has no message at the indexes " + indexes);
      }
      chosen = choices.get(index);
      choices = chosen.getNestedTypes();
    }
    return new ProtobufSchema(requireNonNull(chosen));
  }

  /** Reads what {@link #pack} gave. */
  public static ProtobufSchema unpack(String packed) {
    int colon = packed.indexOf(':');
    return ofDescriptorSet(
        Base64.getDecoder().decode(packed.substring(colon + 1)), packed.substring(0, colon));
  }

  /** All of it as text, for a task or a checkpoint. */
  public String pack() {
    Map<String, FileDescriptorProto> files = new LinkedHashMap<>();
    collect(message.getFile(), files);
    byte[] set = FileDescriptorSet.newBuilder().addAllFile(files.values()).build().toByteArray();
    return message.getFullName() + ":" + Base64.getEncoder().encodeToString(set);
  }

  /** A column for each field, or the reason that it can have none. */
  public SourceColumns columns() {
    List<Field> columns = new ArrayList<>();
    Map<String, String> unsupported = new LinkedHashMap<>();
    for (var field : message.getFields()) {
      try {
        columns.add(new Field(field.getName(), ProtobufTypes.of(field)));
      } catch (SegueException e) {
        unsupported.put(field.getName(), e.detail());
      }
    }
    return new SourceColumns(new StructType(columns), List.of(), unsupported);
  }

  Descriptor message() {
    return message;
  }

  private static void collect(List<Descriptor> messages, Map<String, Descriptor> found) {
    for (Descriptor each : messages) {
      if (!each.getOptions().getMapEntry()) {
        found.put(each.getFullName(), each);
        collect(each.getNestedTypes(), found);
      }
    }
  }

  private static void collect(FileDescriptor file, Map<String, FileDescriptorProto> found) {
    if (found.putIfAbsent(file.getName(), file.toProto()) == null) {
      file.getDependencies().forEach(imported -> collect(imported, found));
    }
  }
}
