// SPDX-License-Identifier: GPL-2.0
package classfiles;

import java.util.ArrayList;
import java.util.List;

/** The constraints on code of JVMS 4.9 and 4.10, as each kind of verifier sees them. */
public final class TypeCases {
    private static final String STATIC = """
        verify opcode 202 | bytes ca, return
        verify opcode 255 | bytes ff, return
        verify bad opcode in dead code | return, frame, bytes fe
        verify unfinished instruction | bytes 11 00
        verify wide at the end | bytes c4
        verify wide of an add | bytes c4 60 0000, return
        ok wide forms | locals 300, iconst_0, wide istore 299, wide iinc 299 1000, wide iload 299,
            return
        verify jump into a wide | goto 4, frame, wide iinc 0 1, return
        verify jump into an operand | goto 4, frame, bipush 177, return
        verify jump before the start | goto -1
        verify jump to the end | goto 3
        verify jump far away | goto_w 65536
        ok jump to itself | a: frame, goto_w a
        verify bad jump in dead code | return, frame, goto 99
        verify falls off the end | nop
        verify branch falls off the end | a: frame, iconst_0, ifeq a
        verify dead code falls off the end | return, frame, nop
        verify load beyond max_locals | locals 1, iload_1, return
        verify store beyond max_locals | locals 1, iconst_0, istore 1, return
        verify long across max_locals | locals 2, lconst_0, lstore_1, return
        verify iinc beyond max_locals | locals 0, iinc 0 1, return
        ok last possible local | locals 65535, dconst_0, wide dstore 65533, wide dload 65533, return
        verify long beyond the last local | locals 65535, lconst_0, wide lstore 65535, return
        ok tableswitch | iconst_0, tableswitch a -1 0 a b, a: frame, nop, b: frame, return
        ok tableswitch at the largest key | iconst_0, tableswitch a 2147483647 2147483647 a,
            a: frame, return
        verify tableswitch upside down | iconst_0, tableswitch a 1 0, a: frame, return
        verify tableswitch of every int | iconst_0, tableswitch a -2147483648 2147483647,
            a: frame, return
        verify tableswitch with a bad case | iconst_0, tableswitch a 0 0 999, a: frame, return
        verify tableswitch with a bad default | iconst_0, tableswitch 2 0 0 a, a: frame, return
        verify tableswitch of a float | fconst_0, tableswitch a 0 0 a, a: frame, return
        ok empty lookupswitch | iconst_0, lookupswitch a 0, a: frame, return
        ok sorted lookupswitch | iconst_0, lookupswitch a 2 -5 a 5 a, a: frame, return
        verify unsorted lookupswitch | iconst_0, lookupswitch a 2 5 a -5 a, a: frame, return
        verify lookupswitch with a key twice | iconst_0, lookupswitch a 2 5 a 5 a, a: frame, return
        verify lookupswitch of negative size | iconst_0, lookupswitch a -1, a: frame, return
        ok switch padded with ones | iconst_0, bytes ab 0101 0000000b 00000000, frame, return
        ok ldc of each kind | ldc int:1, ldc float:1, ldc_w string:s, ldc class:T, ldc2_w long:1,
            ldc2_w double:1, return
        verify ldc of a long | ldc long:1, return
        verify ldc2_w of an int | ldc2_w int:1, return
        verify ldc of a Utf8 | ldc utf8:a, return
        verify ldc of index 0 | ldc index:0, return
        verify ldc out of range | ldc_w index:999, return
        verify getstatic of a method | getstatic method:T.m:()V, return
        verify invokestatic of a field | invokestatic field:T.f:I, return
        ok invokestatic of an interface method | invokestatic imethod:p/Face.m:()V, return
        verify invokevirtual of an interface method | aconst_null,
            invokevirtual imethod:p/Face.m:()V, return
        verify invokeinterface of a class method | aconst_null,
            invokeinterface method:T.m:()V 1 0, return
        ok invokeinterface | aconst_null, lconst_0, invokeinterface p/Face.m:(J)V 3 0, return
        verify invokeinterface miscounted | aconst_null, lconst_0,
            invokeinterface p/Face.m:(J)V 2 0, return
        verify invokeinterface without its zero | aconst_null, invokeinterface p/Face.m:()V 1 1,
            return
        verify invokeinterface of an initializer | aconst_null,
            invokeinterface p/Face.<clinit>:()V 1 0, return
        verify invokevirtual of a constructor | new T, invokevirtual T.<init>:()V, return
        verify invokestatic of a constructor | invokestatic T.<init>:()V, return
        verify new of a string | new string:T, return
        verify new of an array | new [I, return
        verify checkcast to an int | aconst_null, checkcast int:1, return
        verify instanceof out of range | aconst_null, instanceof index:999, return
        verify newarray of type 3 | iconst_0, newarray 3, return
        verify newarray of type 12 | iconst_0, newarray 12, return
        ok anewarray of 255 dimensions | iconst_0, anewarray ([*254)I, return
        verify anewarray of 256 dimensions | iconst_0, anewarray ([*255)I, return
        ok multianewarray | iconst_0, iconst_0, multianewarray [[[I 2, return
        verify multianewarray of no dimension | multianewarray [I 0, return
        verify multianewarray too deep | iconst_0, iconst_0, multianewarray [I 2, return
        verify multianewarray of a class | iconst_0, multianewarray T 1, return
        """;

    private static final String VALUES = """
        verify pop of nothing | pop, return
        verify add of one value | iconst_0, iadd, return
        verify push beyond max_stack | stack 1, iconst_0, iconst_0, return
        verify long beyond max_stack | stack 1, lconst_0, return
        verify dup beyond max_stack | stack 1, iconst_0, dup, return
        verify result beyond max_stack | stack 1, invokestatic T.f:()D, return
        verify int plus float | iconst_0, fconst_0, iadd, return
        verify null as an int | aconst_null, ineg, return
        verify two ints as a long | iconst_0, iconst_0, lneg, return
        verify double as a long | dconst_0, l2i, return
        verify long as two ints | lconst_0, iadd, return
        ok long shifted by an int | lconst_0, iconst_0, lshl, return
        verify long shifted by a long | lconst_0, lconst_0, lshl, return
        verify int as a reference | iconst_0, ifnull a, a: frame, return
        verify ints compared as references | iconst_0, iconst_0, if_acmpeq a, a: frame, return
        verify reference as a condition | aconst_null, ifeq a, a: frame, return
        verify lock of an int | iconst_0, monitorenter, return
        verify checkcast of an int | iconst_0, checkcast T, return
        verify unset local | iload_0, return
        verify unset reference | aload_0, return
        verify float local as an int | static (F)V, iload_0, return
        verify int local as a reference | static (I)V, aload_0, return
        verify reference local as an int | virtual ()V, iload_0, return
        verify iinc of a float | static (F)V, iinc 0 1, return
        verify astore of an int | iconst_0, astore_0, return
        verify istore of null | aconst_null, istore_0, return
        verify istore of a long | lconst_0, istore_0, return
        ok small arguments are ints | static (ZBCS)I, iload_0, iload_1, iadd, iload_2, iload_3,
            iadd, ireturn
        verify first half overwritten | static (J)V, iconst_0, istore_0, lload_0, return
        verify second half overwritten | static (J)V, iconst_0, istore_1, lload_0, return
        verify second half as an int | static (J)V, iload_1, return
        verify halves of two longs | static (JJ)V, lload_1, return
        verify long overlaps a long | static (J)V, lconst_0, lstore_1, lload_0, return
        verify long overwrites a reference | static (ILT;)V, lconst_0, lstore_0, aload_1, return
        verify pop of half a long | lconst_0, pop, return
        ok pop2 of either form | lconst_0, pop2, iconst_0, fconst_0, pop2, return
        verify pop2 across a long | lconst_0, iconst_0, pop2, return
        verify dup of half a long | lconst_0, dup, return
        verify swap of a long | lconst_0, swap, return
        verify swap under an int | lconst_0, iconst_0, swap, return
        verify dup_x1 into a long | lconst_0, iconst_0, dup_x1, return
        ok dup_x2 over a long | lconst_0, iconst_0, dup_x2, ineg, pop, lneg, pop2, ineg, return
        verify dup_x2 of half a long | iconst_0, lconst_0, dup_x2, return
        verify dup_x2 into a long | lconst_0, iconst_0, iconst_0, dup_x2, return
        verify dup2 across a long | lconst_0, iconst_0, dup2, return
        ok dup2_x1 of a long | fconst_0, lconst_0, dup2_x1, lneg, pop2, fneg, pop, lneg, return
        verify dup2_x1 across a long | lconst_0, iconst_0, dup2_x1, return
        verify dup2_x1 into a long | lconst_0, lconst_0, dup2_x1, return
        ok dup2_x2 of two longs | dconst_0, lconst_0, dup2_x2, lneg, pop2, dneg, pop2, lneg, return
        verify dup2_x2 across a long | iconst_0, lconst_0, iconst_0, dup2_x2, return
        verify dup2_x2 into a long | lconst_0, iconst_0, lconst_0, dup2_x2, return
        verify return without the int | static ()I, return
        verify ireturn from void | iconst_0, ireturn
        verify areturn from void | aconst_null, areturn
        verify ireturn of a reference | static ()LT;, iconst_0, ireturn
        verify areturn of an int | static ()I, aconst_null, areturn
        verify lreturn of a double | static ()D, lconst_0, lreturn
        ok ireturn of a boolean | static ()Z, bipush 7, ireturn
        verify arguments swapped | fconst_0, iconst_0, invokestatic T.f:(IF)V, return
        verify no receiver | invokevirtual T.f:()V, return
        verify result of a void call | invokestatic T.f:()V, pop, return
        verify putstatic of the wrong type | fconst_0, putstatic T.f:I, return
        verify putfield of the wrong type | virtual ()V, aload_0, aload_0, putfield T.f:I, return
        verify getfield of the wrong class | ldc string:s, getfield T.f:I, return
        verify getfield of an array | static ([I)V, aload_0, getfield [I.length:I, return
        """;

    private static final String REFERENCES = """
        ok subclass for superclass | static (LT;)Lp/Root;, aload_0, areturn
        verify superclass for subclass | static (Lp/Base;)LT;, aload_0, areturn
        verify sibling for sibling | static (Lp/Sibling;)LT;, aload_0, areturn
        ok cast to a sibling | static (Lp/Sibling;)LT;, aload_0, checkcast T, areturn
        ok anything for an interface | static (L~Object;)Lp/Face;, aload_0, areturn
        verify interface for a class | static (Lp/Face;)Lp/Root;, aload_0, areturn
        ok absent class for itself | static (LAbsent;)LAbsent;, aload_0, areturn
        ok absent class for Object | static (LAbsent;)L~Object;, aload_0, areturn
        ok null for an absent class | static ()LAbsent;, aconst_null, areturn
        noclass absent class for a class | static (LAbsent;)LT;, aload_0, areturn
        noclass class for an absent class | static (LT;)LAbsent;, aload_0, areturn
        ok array for Object | static ([I)L~Object;, aload_0, areturn
        ok array for Cloneable | static ([I)L~Cloneable;, aload_0, areturn
        ok array for Serializable | static ([LT;)Ljava/io/Serializable;, aload_0, areturn
        verify array of objects for another interface | static ([LT;)Lp/Face;, aload_0, areturn
        verify array for its element | static ([LT;)LT;, aload_0, areturn
        verify Object for an array | static (L~Object;)[I, aload_0, areturn
        ok covariant arrays | static ([[LT;)[[Lp/Root;, aload_0, areturn
        verify contravariant arrays | static ([Lp/Root;)[LT;, aload_0, areturn
        ok array of classes for array of interfaces | static ([LT;)[Lp/Face;, aload_0, areturn
        verify ints for objects | static ([I)[L~Object;, aload_0, areturn
        ok arrays of ints for objects | static ([[I)[L~Object;, aload_0, areturn
        ok arrays of ints for Cloneables | static ([[I)[L~Cloneable;, aload_0, areturn
        verify bytes for ints | static ([B)[I, aload_0, areturn
        verify booleans for bytes | static ([Z)[B, aload_0, areturn
        verify too few dimensions | static ([L~Object;)[[L~Object;, aload_0, areturn
        ok baload of both kinds | static ([B[Z)V, aload_0, iconst_0, baload, aload_1, iconst_0,
            baload, return
        verify baload of chars | static ([C)V, aload_0, iconst_0, baload, return
        verify caload of shorts | static ([S)V, aload_0, iconst_0, caload, return
        verify iaload of floats | static ([F)V, aload_0, iconst_0, iaload, return
        verify iaload of arrays | static ([[I)V, aload_0, iconst_0, iaload, return
        verify laload of doubles | static ([D)V, aload_0, iconst_0, laload, return
        verify aaload of ints | static ([I)V, aload_0, iconst_0, aaload, return
        verify aaload of an Object | static (L~Object;)V, aload_0, iconst_0, aaload, return
        ok aaload of arrays | static ([[J)J, aload_0, iconst_0, aaload, iconst_0, laload, lreturn
        ok aaload of null | static ()LT;, aconst_null, iconst_0, aaload, areturn
        verify float index | static ([I)V, aload_0, fconst_0, iaload, return
        ok aastore of any object | static ([LT;)V, aload_0, iconst_0, ldc string:s, aastore, return
        verify aastore of an int | static ([LT;)V, aload_0, iconst_0, iconst_0, aastore, return
        verify aastore into ints | static ([I)V, aload_0, iconst_0, aconst_null, aastore, return
        verify iastore into objects | static ([LT;)V, aload_0, iconst_0, iconst_0, iastore, return
        verify lastore into ints | static ([I)V, aload_0, iconst_0, lconst_0, lastore, return
        ok arraylength of null | aconst_null, arraylength, return
        verify arraylength of a string | ldc string:s, arraylength, return
        verify newarray of a float length | fconst_0, newarray 10, return
        verify multianewarray short of a length | iconst_0, multianewarray [[I 2, return
        ok athrow of an Error | static (L~Error;)V, aload_0, athrow
        verify athrow of a string | ldc string:s, athrow
        verify athrow of an array | static ([L~Error;)V, aload_0, athrow
        ok invokeinterface of any object | ldc string:s, invokeinterface p/Face.m:()V 1 0, return
        verify invokeinterface of an int | iconst_0, invokeinterface p/Face.m:()V 1 0, return
        """;

    private static final String ACCESS = """
        ok protected field of this | virtual ()I, aload_0, getfield p/Root.guarded:I, ireturn
        ok protected field of a subclass | static (LChild;)I, aload_0, getfield p/Root.guarded:I,
            ireturn
        ok protected field of null | aconst_null, getfield p/Root.guarded:I, return
        verify protected field of a superclass | static (Lp/Root;)I, aload_0,
            getfield p/Root.guarded:I, ireturn
        verify inherited protected field | static (Lp/Base;)I, aload_0, getfield p/Base.guarded:I,
            ireturn
        verify protected field of a sibling | static (Lp/Sibling;)V, aload_0, iconst_0,
            putfield p/Base.guarded:I, return
        ok protected field behind a public one | static (Lp/Base;)I, aload_0,
            getfield p/Base.shadowed:I, ireturn
        ok public field of a superclass | static (Lp/Root;)I, aload_0, getfield p/Root.open:I,
            ireturn
        ok protected static field | getstatic p/Root.shared:I, return
        ok protected field in the same package | super Near, static (LNear;)I, aload_0,
            getfield Near.guarded:I, ireturn
        ok protected method of this | virtual ()V, aload_0, invokevirtual p/Base.guard:()V, return
        verify protected method of a sibling | static (Lp/Sibling;)V, aload_0,
            invokevirtual p/Base.guard:()V, return
        verify clone of a string | ldc string:s, invokevirtual ~Object.clone:()L~Object;, return
        ok clone of an array | static ([I)V, aload_0, invokevirtual [I.clone:()L~Object;, return
        ok Object's clone of an array | static ([I)V, aload_0,
            invokevirtual ~Object.clone:()L~Object;, return
        verify finalize of an array | static ([I)V, aload_0, invokevirtual ~Object.finalize:()V,
            return
        verify clone of an Object by an interface | access 601, super ~Object,
            static (L~Object;)V, aload_0, invokevirtual ~Object.clone:()L~Object;, return
        verify new by a protected constructor | new p/Base, iconst_0,
            invokespecial p/Base.<init>:(I)V, return
        ok protected super constructor | init ()V, aload_0, iconst_0,
            invokespecial p/Base.<init>:(I)V, return
        ok invokespecial of this class | virtual ()V, aload_0, invokespecial T.m:()V, return
        ok invokespecial of a far superclass | virtual ()V, aload_0,
            invokespecial p/Root.guard:()V, return
        verify invokespecial of a sibling | virtual ()V, aload_0,
            invokespecial p/Sibling.guard:()V, return
        verify invokespecial of a subclass | static (LChild;)V, aload_0,
            invokespecial Child.m:()V, return
        verify invokespecial on a superclass's object | static (Lp/Base;)V, aload_0,
            invokespecial p/Base.guard:()V, return
        ok invokespecial of a direct interface | implements p/Face, virtual ()V, aload_0,
            invokespecial imethod:p/Face.m:()V, return
        verify invokespecial of an indirect interface | implements p/Face, virtual ()V, aload_0,
            invokespecial imethod:p/Far.m:()V, return
        """;

    private static final String CONSTRUCTION = """
        ok new object | static ()LT;, new T, dup, invokespecial T.<init>:()V, areturn
        ok new object in a local | static ()LT;, new T, astore_0, aload_0,
            invokespecial T.<init>:()V, aload_0, areturn
        verify unmade object returned | static ()L~Object;, new T, areturn
        verify unmade object passed | new T, invokestatic T.f:(L~Object;)V, return
        verify unmade object called | new T, invokevirtual T.f:()V, return
        verify unmade object read | new T, getfield T.f:I, return
        verify unmade object written | field 0 f I, new T, iconst_0, putfield T.f:I, return
        verify unmade object stored | aconst_null, iconst_0, new T, aastore, return
        verify unmade object thrown | new ~Error, athrow
        verify unmade object cast | new T, checkcast T, return
        verify unmade object tested | new T, instanceof T, return
        ok unmade object compared with null | new T, ifnull a, a: frame, return
        ok unmade objects compared | new T, dup, if_acmpeq a, a: frame, return
        ok unmade object locked | new T, monitorenter, return
        verify constructed twice | new T, dup, invokespecial T.<init>:()V,
            invokespecial T.<init>:()V, return
        verify constructor of null | aconst_null, invokespecial T.<init>:()V, return
        verify constructor of the superclass | new T, invokespecial p/Base.<init>:()V, return
        verify the other object constructed | static ()LT;, new T, new T,
            invokespecial T.<init>:()V, areturn
        ok unmade object across a branch | n: new T, iconst_0, ifeq a, a: frame / new:n,
            invokespecial T.<init>:()V, return
        verify two unmade objects merged | n: new T, iconst_0, ifeq a, pop, new T,
            a: frame / new:n, invokespecial T.<init>:()V, return
        verify made and unmade merged | new T, iconst_0, ifeq a, dup, invokespecial T.<init>:()V,
            a: frame / T, invokevirtual T.f:()V, return
        ok unmade object in a loop | n: new T, astore_0, a: frame new:n, iconst_0, ifeq a, return
        verify object from an earlier round | aconst_null, astore_0, n: frame new:n, new T,
            aload_0, swap, dup, astore_0, invokespecial T.<init>:()V, invokevirtual T.f:()V, goto n
        verify object used after its constructor threw | n: new T, astore_0, aload_0,
            a: invokespecial T.<init>:()V, b: return, h: frame T / ~Throwable, aload_0,
            invokevirtual T.f:()V, return, catch a b h
        verify constructor tried again | n: new T, astore_0, aload_0,
            a: invokespecial T.<init>:()V, b: return, h: frame new:n / ~Throwable, aload_0,
            invokespecial T.<init>:()V, return, catch a b h
        ok super constructor | init ()V, aload_0, invokespecial p/Base.<init>:()V, aload_0,
            invokevirtual T.f:()V, return
        ok own constructor | init ()V, aload_0, invokespecial T.<init>:()V, return
        verify no super constructor | init ()V, return
        ok constructor that only throws | init ()V, aconst_null, athrow
        verify far super constructor | init ()V, aload_0, invokespecial ~Object.<init>:()V, return
        verify super constructor twice | init ()V, aload_0, invokespecial p/Base.<init>:()V,
            aload_0, invokespecial p/Base.<init>:()V, return
        verify super constructor in a method | virtual ()V, aload_0,
            invokespecial p/Base.<init>:()V, return
        verify super constructor of another object | init ()V, new p/Base,
            invokespecial p/Base.<init>:()V, return
        verify this overwritten | init ()V, aconst_null, astore_0, return
        verify this dropped from a frame | init ()V, goto a, a: frame, return
        verify super constructor on one path | init (I)V, iload_1, ifeq a, aload_0,
            invokespecial p/Base.<init>:()V, a: frame _, return
        ok super constructor on both paths | init (I)V, aload_0, iload_1, ifeq a,
            invokespecial p/Base.<init>:()V, return, a: frame this / this,
            invokespecial p/Base.<init>:()V, return
        ok own field before super | field 0 f I, init ()V, aload_0, iconst_0, putfield T.f:I,
            aconst_null, athrow
        verify inherited field before super | init ()V, aload_0, iconst_0, putfield T.open:I,
            aconst_null, athrow
        verify superclass's field before super | init ()V, aload_0, iconst_0,
            putfield p/Root.open:I, aconst_null, athrow
        verify own field read before super | field 0 f I, init ()V, aload_0, getfield T.f:I,
            aconst_null, athrow
        verify this called before super | init ()V, aload_0, invokespecial T.f:()V, aconst_null,
            athrow
        verify return after super threw | init ()V, aload_0, a: invokespecial p/Base.<init>:()V,
            b: return, h: frame _ / ~Throwable, return, catch a b h
        verify super tried again | init ()V, aload_0, a: invokespecial p/Base.<init>:()V,
            b: return, h: frame this / ~Throwable, aload_0, invokespecial p/Base.<init>:()V,
            return, catch a b h
        ok handler before super | init ()V, a: aload_0, b: invokespecial p/Base.<init>:()V,
            return, h: frame this / ~Throwable, athrow, catch a b h
        """;

    private static final String FLOW = """
        verify no frame at a target | iconst_0, ifeq a, a: return
        verify no frame after a jump | goto a, nop, a: frame, return
        verify no frame at a handler | a: return, h: athrow, catch a h h
        verify ill-typed dead code | return, frame, iadd, return
        verify stack grows in a loop | a: frame, iconst_0, goto a
        verify depths differ | iconst_0, ifeq a, iconst_0, a: frame, return
        verify int and float on the stack | iconst_0, iconst_0, ifeq a, i2f, a: frame / I, return
        ok int and float in a dead local | static (I)V, iload_0, ifeq a, fconst_0, fstore_0,
            a: frame _, return
        verify int and null in a live local | static (I)V, iload_0, ifeq a, aconst_null, astore_0,
            a: frame I, iload_0, return
        verify local set on one path | iconst_0, ifeq a, iconst_0, istore_0, a: frame I, iload_0,
            return
        verify local changed by a loop | static (I)V, a: frame I, iload_0, i2f, fstore_0, goto a
        verify long broken on one path | static (J)V, iconst_0, ifeq a, iconst_0, istore_1,
            a: frame J, lload_0, return
        ok siblings meet in their superclass | static (LT;Lp/Sibling;)Lp/Base;, aload_0, iconst_0,
            ifeq a, pop, aload_1, a: frame / p/Base, areturn
        verify siblings meet in one of them | static (LT;Lp/Sibling;)LT;, aload_0, iconst_0,
            ifeq a, pop, aload_1, a: frame / T, areturn
        ok arrays meet in an array | static ([LT;[Lp/Sibling;)[Lp/Root;, aload_0, iconst_0,
            ifeq a, pop, aload_1, a: frame / [Lp/Base;, areturn
        ok unlike arrays meet in Object[] | static ([[I[LT;)[L~Object;, aload_0, iconst_0, ifeq a,
            pop, aload_1, a: frame / [L~Object;, areturn
        verify primitive arrays meet in an array | static ([I[F)I, aload_0, iconst_0, ifeq a, pop,
            aload_1, a: frame / [I, arraylength, ireturn
        ok null meets a class | static (LT;)LT;, aconst_null, iconst_0, ifeq a, pop, aload_0,
            a: frame / T, areturn
        verify class meets null | static (LT;)[I, aconst_null, iconst_0, ifeq a, pop, aload_0,
            a: frame / null, areturn
        verify frame narrows a local | static (L~Object;)LT;, nop, frame T, aload_0, areturn
        verify frame invents a local | frame I, iload_0, return
        verify top popped | iconst_0, frame / _, pop, return
        ok long as two tops | lconst_0, frame / _ _, return
        verify switch case with another frame | iconst_0, lookupswitch a 1 0 b, a: frame, return,
            b: frame I, iload_0, return
        ok handler | static (I)I, a: iconst_0, ireturn, h: frame I / ~Exception, iload_0, ireturn,
            catch a h h ~RuntimeException
        ok handler of itself | aconst_null, a: frame / ~Throwable, athrow, b:, catch a b a
        verify handler of a string | a: return, h: frame / ~String, return, catch a h h ~String
        verify handler of an array | a: return, h: frame / ~Object, return, catch a h h [L~Error;
        noclass handler of an absent class | a: return, h: frame / Absent, return,
            catch a h h Absent
        verify handler narrows the exception | static ()L~Error;, a: aconst_null, areturn,
            h: frame / ~Error, areturn, catch a h h
        verify handler keeps the stack | iconst_0, a: return, h: frame / I ~Throwable, pop, pop,
            return, catch a h h
        verify handler without room | stack 0, a: return, h: return, catch a h h
        verify handler reads a later local | a: iconst_0, istore_0, return,
            h: frame I / ~Throwable, iload_0, return, catch a h h
        verify handler reads a changed local | static (I)V, a: aconst_null, astore_0, return,
            h: frame I / ~Throwable, iload_0, return, catch a h h
        ok handler ends with the store | static (I)V, a: aconst_null, astore_0, b: return,
            h: frame I / ~Throwable, iload_0, return, catch a b h
        verify falls into a handler | a: nop, h: frame / ~Throwable, athrow, catch a h h
        """;

    // In version 50, type inference gives a second opinion.
    private static final String STACK_MAPS = """
        ok no frames | return, attribute { StackMapTable 0000 }
        ok empty attribute | return, attribute { StackMapTable }
        format truncated table | return, attribute { StackMapTable 0001 }
        format bytes after the table | return, attribute { StackMapTable 0001 00 00 }
        format reserved frame type | return, attribute { StackMapTable 0001 80 }
        format unknown item | return, attribute { StackMapTable 0001 40 09 }
        format item of no Class | return, attribute { StackMapTable 0001 40 07 utf8:T }
        format unmade object without a new | nop, return,
            attribute { StackMapTable 0001 41 08 0000 }
        verify frame past the end | return, attribute { StackMapTable 0001 01 }
        verify frame inside an instruction | bipush 0, return, attribute { StackMapTable 0001 01 }
        format frame beyond max_locals | locals 1, return, frame J, return
        format frame beyond max_stack | stack 1, return, frame / D, return
        format append beyond max_locals | locals 0, return,
            attribute { StackMapTable 0001 fc 0000 01 }
        format chop of too many | static (J)V, return, attribute { StackMapTable 0001 f9 0000 }
        ok chop of a long | static (IJ)V, iload_0, return, attribute { StackMapTable 0001 fa 0000 }
        verify chopped local | static (IJ)V, lload_1, return,
            attribute { StackMapTable 0001 fa 0000 }
        ok append after a chop | static (IJ)V, nop, iload_0, return,
            attribute { StackMapTable 0002 fa 0000 fc 0000 00 }
        ok extended forms | nop, iconst_0, return,
            attribute { StackMapTable 0002 fb 0001 f7 0000 01 }
        """;

    private static final String MODERN = """
        verify array for another interface | static ([I)Lp/Face;, aload_0, areturn
        verify ldc of a class in version 48 | version 48, ldc class:T, return
        ok ldc of a handle and a type | ldc handle:1:field:T.f:I, ldc type:()V,
            invokestatic T.f:(L~invoke/MethodHandle;L~invoke/MethodType;)V, return
        ok dynamic constants | ldc condy:x:[I, arraylength, ldc2_w condy:x:J, lneg, return
        verify ldc of a dynamic long | ldc condy:x:J, return
        verify ldc2_w of a dynamic int | ldc2_w condy:x:I, return
        verify dynamic constant of the wrong type | ldc condy:x:F, ineg, return
        verify ldc of a call site | ldc indy:x:()V, return
        ok invokedynamic | iconst_0, invokedynamic indy:x:(I)J 0 0, lneg, return
        verify invokedynamic of the wrong argument | fconst_0, invokedynamic indy:x:(I)V 0 0, return
        verify invokedynamic without its zeros | invokedynamic indy:x:()V 1 0, return
        verify invokedynamic of a method | invokedynamic method:T.m:()V 0 0, return
        verify invokedynamic of a constructor | invokedynamic indy:<init>:()V 0 0, return
        verify static interface call in version 51 | version 51,
            invokestatic imethod:p/Face.m:()V, return
        ok hidden class uses itself | name Near, field 0 f I, virtual ()I, aload_0,
            getfield Near.f:I, ireturn
        ok hidden class for its superclass | name Near, virtual ()Lp/Root;, aload_0, areturn
        verify hidden class for its namesake | name Near, virtual ()LNear;, aload_0, areturn
        verify hidden class from its namesake | name Near, field 0 f I, static (LNear;)I, aload_0,
            getfield Near.f:I, ireturn
        ok hidden class casts to itself | name Near, static ()Lp/Root;, aconst_null,
            checkcast Near, areturn
        verify hidden class casts to its namesake | name Near, static ()Lp/Root;, aconst_null,
            checkcast twin:Near, areturn
        """;

    private static final String SUBROUTINES = """
        ok subroutine | jsr s, return, s: astore_0, ret 0
        ok wide subroutine | locals 300, jsr_w s, return, s: wide astore 299, wide ret 299
        ok subroutine that never returns | jsr s, iadd, s: pop, return
        ok subroutine leaves a value | jsr s, ineg, return, s: astore_0, iconst_0, ret 0
        ok untouched local keeps each caller's type | iconst_0, istore_1, jsr s, iload_1, i2f,
            fstore_1, jsr s, fload_1, return, s: astore_0, ret 0
        ok untouched long | lconst_0, lstore_1, jsr s, lload_1, dconst_0, dstore_1, pop2, jsr s,
            dload_1, return, s: astore_0, ret 0
        ok written local has the subroutine's type | jsr s, fload_1, return, s: astore_0,
            fconst_0, fstore_1, ret 0
        verify written local loses the caller's type | iconst_0, istore_1, jsr s, iload_1, return,
            s: astore_0, aconst_null, astore_1, ret 0
        verify local written on one path | iconst_0, istore_1, jsr s, iload_1, return,
            s: astore_0, iconst_0, ifeq r, aconst_null, astore_1, r: ret 0
        verify local written by a handler | iconst_0, istore_1, jsr s, iload_1, return,
            s: astore_0, a: nop, r: ret 0, h: astore_1, goto r, catch a r h
        verify local written by an inner subroutine | iconst_0, istore_2, jsr s, iload_2, return,
            s: astore_0, jsr t, ret 0, t: astore_1, aconst_null, astore_2, ret 1
        verify half a long written | lconst_0, lstore_1, jsr s, lload_1, return, s: astore_0,
            iconst_0, istore_2, ret 0
        verify callers disagree on what it reads | iconst_0, istore_1, jsr s, aconst_null,
            astore_1, jsr s, return, s: astore_0, iload_1, pop, ret 0
        verify callers disagree on the stack | jsr s, iconst_0, jsr s, return, s: astore_0, ret 0
        ok nested subroutines | jsr s, return, s: astore_0, jsr t, ret 0, t: astore_1, ret 1
        ok return from two subroutines at once | jsr s, return, s: astore_0, jsr t, iadd,
            t: astore_1, ret 0
        ok subroutine left by a jump and entered again | a: jsr s, return, s: astore_0, iconst_0,
            ifeq a, ret 0
        ok finally | a: nop, b: jsr s, return, h: astore_1, jsr s, aload_1, athrow, s: astore_0,
            ret 0, catch a b h
        verify recursive subroutine | jsr s, return, s: astore_0, jsr s, ret 0
        verify mutually recursive subroutines | jsr s, return, s: astore_0, jsr t, ret 0,
            t: astore_1, jsr s, ret 1
        verify return address used twice | jsr s, ret 0, s: astore_0, ret 0
        verify inner return address used outside | jsr s, return, s: astore_0, jsr t, ret 1,
            t: astore_1, ret 1
        verify two rets | jsr s, return, s: astore_0, iconst_0, ifeq r, ret 0, r: ret 0
        verify one ret for two subroutines | jsr s, jsr t, return, s: astore_0, goto r,
            t: astore_0, r: ret 0
        verify ret of an int | iconst_0, istore_0, ret 0
        verify ret of null | aconst_null, astore_0, ret 0
        verify ret beyond max_locals | ret 9
        verify return address loaded | jsr s, return, s: astore_0, aload_0, return
        verify return address as an object | jsr s, return, s: putstatic T.f:L~Object;, return
        verify return address as an int | jsr s, return, s: istore_0, return
        ok return address copied | jsr s, return, s: dup, astore_0, astore_1, ret 1
        verify falls into a subroutine | jsr s, aconst_null, s: astore_0, ret 0
        verify returns past the end | goto a, s: astore_0, ret 0, a: jsr s
        verify jsr beyond max_stack | stack 0, jsr s, s: return
        verify unmade object into a subroutine | new T, astore_1, jsr s, return, s: astore_0,
            aload_1, invokespecial T.<init>:()V, ret 0
        verify unmade object out of a subroutine | jsr s, invokespecial T.<init>:()V, return,
            s: astore_0, new T, ret 0
        ok subroutine before super | init ()V, jsr s, aload_0, invokespecial p/Base.<init>:()V,
            return, s: astore_1, ret 1
        verify subroutine in place of super | init ()V, jsr s, return, s: astore_1, ret 1
        verify super in and after a subroutine | init ()V, jsr s, aload_0,
            invokespecial p/Base.<init>:()V, return, s: astore_1, aload_0,
            invokespecial p/Base.<init>:()V, ret 1
        """;

    private TypeCases() {
    }

    public static List<Case> all() {
        List<Case> cases = new ArrayList<>();
        cases.addAll(Case.parse(STATIC, 61, 50, 49));
        cases.addAll(Case.parse(VALUES, 61, 50, 49));
        cases.addAll(Case.parse(REFERENCES, 61, 50, 49));
        cases.addAll(Case.parse(ACCESS, 61, 50, 49));
        cases.addAll(Case.parse(CONSTRUCTION, 61, 50, 49));
        cases.addAll(Case.parse(FLOW, 61, 50, 49));
        cases.addAll(Case.parse(STACK_MAPS, 61, 50));
        cases.addAll(Case.parse(MODERN, 61));
        cases.addAll(Case.parse(SUBROUTINES, 49, 50, 51));
        return cases;
    }
}
