package dev.segue.desugar;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Writes out a record's implicit {@code equals} and {@code hashCode}, with the JDK's results. */
final class RecordMethods {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type OBJECTS = Type.getType(Objects.class);

  /** The call site's arguments are the record, its components' names, and then each field. */
  private static final int FIRST_FIELD = 2;

  private RecordMethods() {}

  static boolean replaces(InvokeDynamicInsnNode site) {
    return site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods")
        && !site.name.equals("toString");
  }

  /** Replaces the body of a method that consists of the call site. */
  static void write(MethodNode method, InvokeDynamicInsnNode site) {
    method.instructions.clear();
    method.localVariables = null;
    GeneratorAdapter code = new GeneratorAdapter(method, method.access, method.name, method.desc);
    Type record = (Type) site.bsmArgs[0];
    List<Handle> fields =
        Stream.of(site.bsmArgs).skip(FIRST_FIELD).map(Handle.class::cast).toList();
    if (site.name.equals("equals")) {
      writeEquals(code, record, fields);
    } else {
      writeHashCode(code, record, fields);
    }
  }

  private static void writeEquals(GeneratorAdapter code, Type record, List<Handle> fields) {
    Label same = code.newLabel();
    Label different = code.newLabel();
    code.loadThis();
    code.loadArg(0);
    code.ifCmp(record, GeneratorAdapter.EQ, same);
    code.loadArg(0);
    code.instanceOf(record);
    code.ifZCmp(GeneratorAdapter.EQ, different);
    for (Handle field : fields) {
      Type type = Type.getType(field.getDesc());
      code.loadThis();
      code.getField(record, field.getName(), type);
      code.loadArg(0);
      code.checkCast(record);
      code.getField(record, field.getName(), type);
      if (Primitives.includes(type)) {
        code.invokeStatic(Primitives.box(type), method(Type.INT_TYPE, "compare", type, type));
        code.ifZCmp(GeneratorAdapter.NE, different);
      } else {
        code.invokeStatic(OBJECTS, method(Type.BOOLEAN_TYPE, "equals", OBJECT, OBJECT));
        code.ifZCmp(GeneratorAdapter.EQ, different);
      }
    }
    returnAt(code, same, true);
    returnAt(code, different, false);
  }

  private static void writeHashCode(GeneratorAdapter code, Type record, List<Handle> fields) {
    code.push(0);
    for (Handle field : fields) {
      Type type = Type.getType(field.getDesc());
      code.push(31);
      code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
      code.loadThis();
      code.getField(record, field.getName(), type);
      if (Primitives.includes(type)) {
        code.invokeStatic(Primitives.box(type), method(Type.INT_TYPE, "hashCode", type));
      } else {
        code.invokeStatic(OBJECTS, method(Type.INT_TYPE, "hashCode", OBJECT));
      }
      code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
    }
    code.returnValue();
  }

  private static void returnAt(GeneratorAdapter code, Label label, boolean result) {
    code.mark(label);
    // The adapter takes only expanded frames, so this goes past it.
    code.getDelegate().visitFrame(Opcodes.F_SAME, 0, null, 0, null);
    code.push(result);
    code.returnValue();
  }

  private static Method method(Type result, String name, Type... parameters) {
    return new Method(name, result, parameters);
  }
}
