package dev.segue.desugar;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

class DesugarTest {
  private static final String PACKAGE = "dev/segue/desugar/";

  private Path jar;

  @BeforeEach
  void packTheSamples(@TempDir Path folder) throws IOException {
    jar = folder.resolve("samples.jar");
    try (FileSystem files = FileSystems.newFileSystem(jar, Map.of("create", "true"))) {
      Files.createDirectories(files.getPath(PACKAGE));
      for (Class<?> type : Samples.class.getNestMembers()) {
        String name = type.getName().replace('.', '/') + ".class";
        try (InputStream bytes = type.getResourceAsStream("/" + name)) {
          Files.copy(bytes, files.getPath(name));
        }
      }
    }
  }

  @Test
  void codeGivesTheSameResults() throws Exception {
    Desugar.rewrite(jar);

    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
      Object rewritten = loader.loadClass(Samples.class.getName()).getConstructor().newInstance();
      assertThat(((Supplier<?>) rewritten).get()).isEqualTo(new Samples().get());
    }
  }

  @Test
  void onlySerializableLambdasAndToStringAreLeftToLink() throws IOException {
    assertThat(callSites()).contains("metafactory apply", "bootstrap equals", "bootstrap hashCode");

    Desugar.rewrite(jar);

    assertThat(callSites()).containsOnly("altMetafactory get", "bootstrap toString");
  }

  @Test
  void aSecondRewriteChangesNothing() throws IOException {
    Desugar.rewrite(jar);
    byte[] once = Files.readAllBytes(jar);

    Desugar.rewrite(jar);

    assertThat(jar).hasBinaryContent(once);
  }

  @Test
  void anOldClassIsUpgraded() throws IOException {
    ClassWriter old = new ClassWriter(0);
    old.visit(Opcodes.V1_5, 0, PACKAGE + "Old", null, "java/lang/Object", null);
    try (FileSystem files = FileSystems.newFileSystem(jar)) {
      Files.write(files.getPath(PACKAGE + "Old.class"), old.toByteArray());
    }

    Desugar.rewrite(jar);

    assertThat(classes())
        .filteredOn(type -> type.name.endsWith("Old"))
        .extracting(type -> type.version)
        .containsExactly(Opcodes.V1_8);
  }

  @Test
  void aClassFromBeforeNestsKeepsItsLambdas() throws IOException {
    try (FileSystem files = FileSystems.newFileSystem(jar)) {
      for (ClassNode type : classes()) {
        type.version = Opcodes.V1_8;
        ClassWriter old = new ClassWriter(0);
        type.accept(old);
        Files.write(files.getPath(type.name + ".class"), old.toByteArray());
      }
    }

    Desugar.rewrite(jar);

    assertThat(callSites()).contains("metafactory apply");
  }

  private List<String> callSites() throws IOException {
    return classes().stream()
        .flatMap(type -> type.methods.stream())
        .flatMap(method -> Stream.of(method.instructions.toArray()))
        .filter(InvokeDynamicInsnNode.class::isInstance)
        .map(InvokeDynamicInsnNode.class::cast)
        .map(site -> site.bsm.getName() + " " + site.name)
        .filter(site -> !site.startsWith("makeConcat"))
        .toList();
  }

  private List<ClassNode> classes() throws IOException {
    List<ClassNode> classes = new ArrayList<>();
    try (FileSystem files = FileSystems.newFileSystem(jar);
        DirectoryStream<Path> entries = Files.newDirectoryStream(files.getPath(PACKAGE))) {
      for (Path entry : entries) {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(entry)).accept(type, 0);
        classes.add(type);
      }
    }
    return classes;
  }
}
