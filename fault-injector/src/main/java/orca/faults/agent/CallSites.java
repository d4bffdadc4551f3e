package orca.faults.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Redirects the application's calls for the time, and for writing and syncing files, to {@link Hooks}. */
final class CallSites implements ClassFileTransformer {
    private static final String OWN_PACKAGE = "orca/faults/agent/";
    private static final String HOOKS = OWN_PACKAGE + "Hooks";
    private static final String CLOCK = "java/lang/System.nanoTime";
    /** From a replaced method to the descriptor of the hook of the same name. */
    private static final Map<String, String> REPLACED = Map.of(
            CLOCK, "()J",
            "java/nio/channels/FileChannel.force", "(Ljava/nio/channels/FileChannel;Z)V",
            "java/io/FileDescriptor.sync", "(Ljava/io/FileDescriptor;)V");
    private static final Set<String> WRITES =
            Set.of("java/nio/channels/FileChannel.write", "java/io/FileOutputStream.write");
    private static final int EXIT_SOFTWARE = 70;

    private final Map<String, String> replaced = new HashMap<>(REPLACED);
    private final Set<String> writes;

    CallSites(boolean syncsOnly) {
        writes = syncsOnly ? Set.of() : WRITES;
        if (syncsOnly) {
            replaced.remove(CLOCK);
        }
    }

    @Override
    public byte @Nullable [] transform(@Nullable ClassLoader loader, @Nullable String name,
            @Nullable Class<?> redefined, @Nullable ProtectionDomain domain, byte[] bytes) {
        if (!Objects.equals(loader, CallSites.class.getClassLoader()) || name == null
                || name.startsWith(OWN_PACKAGE) || !mayCallUs(new String(bytes, ISO_8859_1))) {
            return null;
        }
        try {
            var reader = new ClassReader(bytes);
            var writer = new ClassWriter(reader, 0);
            reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
                @Override
                public MethodVisitor visitMethod(int access, String method, String descriptor, String signature,
                        String[] exceptions) {
                    return new Redirect(super.visitMethod(access, method, descriptor, signature, exceptions));
                }
            }, 0);
            return writer.toByteArray();
        } catch (RuntimeException e) {
            // The JVM would ignore this and load the class as it is, so that its fsyncs went unseen.
            System.err.println("The fault agent cannot rewrite " + name + ": " + e);
            Runtime.getRuntime().halt(EXIT_SOFTWARE);
            return null;
        }
    }

    /** Parsing every class would slow each of a run's many restarts. */
    private static boolean mayCallUs(String classFile) {
        return classFile.contains("nanoTime") || classFile.contains("FileChannel")
                || classFile.contains("FileDescriptor") || classFile.contains("FileOutputStream");
    }

    private final class Redirect extends MethodVisitor {
        Redirect(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            String hook = replaced.get(owner + "." + name);
            if (hook != null) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, name, hook, false);
                return;
            }
            if (writes.contains(owner + "." + name)) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, "requireSpace", "()V", false);
            }
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        }

        /** A method reference, such as {@code System::nanoTime}, is an argument here rather than a call. */
        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            super.visitInvokeDynamicInsn(
                    name, descriptor, bootstrap, Arrays.stream(arguments).map(this::redirect).toArray());
        }

        private Object redirect(Object argument) {
            if (argument instanceof Handle handle) {
                String hook = replaced.get(handle.getOwner() + "." + handle.getName());
                if (hook != null) {
                    return new Handle(Opcodes.H_INVOKESTATIC, HOOKS, handle.getName(), hook, false);
                }
            }
            return argument;
        }
    }
}
