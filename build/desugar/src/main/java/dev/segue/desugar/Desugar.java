package dev.segue.desugar;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Rewrites jars so that a class archive can hold all that their code needs.
 *
 * <p>The JVM links each lambda, and each record's {@code equals} and {@code hashCode}, at its first
 * use in every run. It also archives no class that is older than Java 6. docs/performance.md gives
 * what that costs a cold start. Only the launcher's copies of the jars are rewritten.
 */
public final class Desugar {
  private final Map<String, ClassNode> classes = new TreeMap<>();
  private final Set<ClassNode> changed = new LinkedHashSet<>();

  private Desugar() {}

  /** Takes a folder, and a glob for the jars in it. */
  public static void main(String[] arguments) throws IOException {
    try (DirectoryStream<Path> jars =
        Files.newDirectoryStream(Path.of(arguments[0]), arguments[1])) {
      for (Path jar : jars) {
        rewrite(jar);
      }
    }
  }

  /** Replaces a jar, unless it has been rewritten already. */
  static void rewrite(Path jar) throws IOException {
    try (FileSystem files = FileSystems.newFileSystem(jar);
        URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      Desugar desugar = new Desugar();
      desugar.read(files.getPath("/"));
      for (ClassNode type : List.copyOf(desugar.classes.values())) {
        desugar.link(type);
      }
      for (ClassNode type : desugar.changed) {
        Files.write(files.getPath(type.name + ".class"), bytesOf(type, loader));
      }
    }
  }

  private void read(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      // A hyphen marks META-INF, module-info and package-info.
      for (Path file : files.filter(path -> path.toString().matches("[^-]*\\.class")).toList()) {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(type, 0);
        classes.put(type.name, type);
      }
    }
  }

  private void link(ClassNode type) {
    if (lacksFrames(type)) {
      changed.add(type);
    }
    int lambdas = 0;
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (!(instruction instanceof InvokeDynamicInsnNode site)) {
          continue;
        }
        if (RecordMethods.replaces(site)) {
          RecordMethods.write(method, site);
          changed.add(type);
        } else if (LambdaClass.replaces(site) && knowsNests(type)) {
          // As a member of the nest, it may call the private method that has the lambda's body.
          ClassNode host =
              classes.getOrDefault(requireNonNullElse(type.nestHostClass, type.name), type);
          LambdaClass lambda = new LambdaClass(type.name + "$$Lambda" + lambdas++, site);
          method.instructions.set(site, lambda.creation());
          changed.addAll(List.of(type, host, lambda.defineIn(host)));
        }
      }
    }
  }

  private static boolean knowsNests(ClassNode type) {
    return (type.version & 0xffff) >= Opcodes.V11;
  }

  private static boolean lacksFrames(ClassNode type) {
    return (type.version & 0xffff) < Opcodes.V1_6;
  }

  private static byte[] bytesOf(ClassNode type, ClassLoader loader) {
    int computed = ClassWriter.COMPUTE_MAXS;
    if (lacksFrames(type)) {
      type.version = Opcodes.V1_8;
      computed = ClassWriter.COMPUTE_FRAMES;
    }
    ClassWriter writer =
        new ClassWriter(computed) {
          @Override
          protected ClassLoader getClassLoader() {
            return loader;
          }
        };
    type.accept(writer);
    return writer.toByteArray();
  }
}
