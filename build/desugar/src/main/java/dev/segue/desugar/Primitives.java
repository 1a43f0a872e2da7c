package dev.segue.desugar;

import java.lang.invoke.MethodType;
import org.objectweb.asm.Type;

/** What ASM does not tell of primitive types. */
final class Primitives {
  private Primitives() {}

  static boolean includes(Type type) {
    return type.getSort() < Type.ARRAY;
  }

  static Type box(Type primitive) {
    return Type.getType(
        MethodType.fromMethodDescriptorString("()" + primitive, null).wrap().returnType());
  }
}
