package dev.segue.desugar;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The class that {@link java.lang.invoke.LambdaMetafactory} would make for one call site. */
final class LambdaClass {
  private static final String FACTORY = "create";
  private static final String INSTANCE = "INSTANCE";
  private static final Type OBJECT = Type.getType(Object.class);

  private final ClassNode type = new ClassNode();
  private final Type self;
  private final InvokeDynamicInsnNode site;
  private final Type[] captured;
  private final Method constructor;

  LambdaClass(String name, InvokeDynamicInsnNode site) {
    this.site = site;
    self = Type.getObjectType(name);
    captured = Type.getArgumentTypes(site.desc);
    constructor = new Method("<init>", Type.VOID_TYPE, captured);
  }

  /** Serializable lambdas have another factory, and stay as they are. */
  static boolean replaces(InvokeDynamicInsnNode site) {
    return site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
        && site.bsm.getName().equals("metafactory");
  }

  /** The call that takes the site's place. */
  MethodInsnNode creation() {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, self.getInternalName(), FACTORY, site.desc);
  }

  /** Writes the class, and adds it to a nest. */
  ClassNode defineIn(ClassNode host) {
    type.visit(
        host.version,
        Opcodes.ACC_FINAL | Opcodes.ACC_SUPER | Opcodes.ACC_SYNTHETIC,
        self.getInternalName(),
        null,
        OBJECT.getInternalName(),
        new String[] {Type.getReturnType(site.desc).getInternalName()});
    type.visitNestHost(host.name);
    host.visitNestMember(type.name);
    writeConstructor();
    writeFactory();
    writeForwarder((Type) site.bsmArgs[0], (Handle) site.bsmArgs[1], (Type) site.bsmArgs[2]);
    return type;
  }

  private void writeConstructor() {
    GeneratorAdapter code = begin(Opcodes.ACC_PRIVATE, constructor);
    code.loadThis();
    code.invokeConstructor(OBJECT, Method.getMethod("void <init>()"));
    for (int i = 0; i < captured.length; i++) {
      type.visitField(
          Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL,
          field(i),
          captured[i].getDescriptor(),
          null,
          null);
      code.loadThis();
      code.loadArg(i);
      code.putField(self, field(i), captured[i]);
    }
    code.returnValue();
  }

  /** As with the JVM's own, a lambda that captures nothing is made once. */
  private void writeFactory() {
    GeneratorAdapter factory = begin(Opcodes.ACC_STATIC, new Method(FACTORY, site.desc));
    if (captured.length > 0) {
      construct(factory);
    } else {
      type.visitField(
          Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL,
          INSTANCE,
          self.getDescriptor(),
          null,
          null);
      GeneratorAdapter initializer = begin(Opcodes.ACC_STATIC, Method.getMethod("void <clinit>()"));
      construct(initializer);
      initializer.putStatic(self, INSTANCE, self);
      initializer.returnValue();
      factory.getStatic(self, INSTANCE, self);
    }
    factory.returnValue();
  }

  /**
   * Writes the interface's method.
   *
   * @param erased its signature in the interface
   * @param instantiated its signature with the site's type arguments
   */
  private void writeForwarder(Type erased, Handle target, Type instantiated) {
    GeneratorAdapter code =
        begin(Opcodes.ACC_PUBLIC, new Method(site.name, erased.getDescriptor()));
    Type owner = Type.getObjectType(target.getOwner());
    Type result = Type.getReturnType(target.getDesc());
    List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
    int call;
    switch (target.getTag()) {
      case Opcodes.H_INVOKESTATIC -> call = Opcodes.INVOKESTATIC;
      case Opcodes.H_NEWINVOKESPECIAL -> {
        code.newInstance(owner);
        code.dup();
        result = owner;
        call = Opcodes.INVOKESPECIAL;
      }
      default -> {
        parameters.add(0, owner);
        call = target.isInterface() ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
      }
    }
    for (int i = 0; i < captured.length; i++) {
      code.loadThis();
      code.getField(self, field(i), captured[i]);
    }
    for (int i = 0; i < erased.getArgumentCount(); i++) {
      Type argument = instantiated.getArgumentTypes()[i];
      code.loadArg(i);
      convert(code, erased.getArgumentTypes()[i], argument);
      convert(code, argument, parameters.get(captured.length + i));
    }
    code.visitMethodInsn(
        call, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
    // A void method may return with a value left on its stack.
    if (!erased.getReturnType().equals(Type.VOID_TYPE)) {
      convert(code, result, erased.getReturnType());
    }
    code.returnValue();
  }

  private static void convert(GeneratorAdapter code, Type from, Type to) {
    if (from.equals(to)) {
      return;
    }
    if (Primitives.includes(from)) {
      if (Primitives.includes(to)) {
        code.cast(from, to);
      } else {
        code.valueOf(from);
      }
    } else if (!Primitives.includes(to)) {
      code.checkCast(to);
    } else if (from.equals(Primitives.box(Type.CHAR_TYPE))) {
      // The one box that widens without being a Number.
      code.unbox(Type.CHAR_TYPE);
      code.cast(Type.CHAR_TYPE, to);
    } else {
      code.unbox(to);
    }
  }

  private void construct(GeneratorAdapter code) {
    code.newInstance(self);
    code.dup();
    code.loadArgs();
    code.invokeConstructor(self, constructor);
  }

  private GeneratorAdapter begin(int access, Method method) {
    return new GeneratorAdapter(access, method, null, null, type);
  }

  private static String field(int index) {
    return "captured" + index;
  }
}
