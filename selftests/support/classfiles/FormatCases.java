// SPDX-License-Identifier: GPL-2.0
package classfiles;

import java.util.ArrayList;
import java.util.List;

/** The format checks of JVMS 4.1 to 4.8. */
public final class FormatCases {
    private static final String OUTLINE = """
        ok plain class | access 21
        format wrong magic | magic cafed00d
        format last byte missing | truncate 1
        format cut in the constants | truncate 20
        format byte after the end | append 00
        version version 44 | version 44
        ok version 45.3 | version 45 3
        ok version 55 with a minor | version 55 7
        version version 56 with a minor | version 56 1
        version version 62 | version 62
        version preview features | version 61 65535
        noclass module descriptor | access 8000, constant raw:130001
        ok module flag before modules | version 52, access 8021
        format this class is no Class | name utf8:T
        format this class is index 0 | name index:0
        format this class is an array | name [I
        format no superclass | super index:0
        format superclass is an array | super [L~Object;
        format superclass out of range | super index:999
        format interface with a superclass | access 601
        ok two interfaces | implements p/Face p/Far
        format interface twice | implements p/Face p/Face
        format interface twice by two constants | implements p/Face twin:p/Face
        format interface is an array | implements [I
        format interface is no Class | implements int:1
        """;

    // What is legal changed in versions 49, 50, 51, 52 and 61.
    private static final String MODIFIERS = """
        format final abstract class | access 431
        format interface not abstract | access 201, super ~Object
        format final interface | access 611, super ~Object
        format interface with ACC_SUPER | access 621, super ~Object
        format enum interface | access 4601, super ~Object
        format annotation class | access 2021
        ok unassigned class flags | access 92f
        format public private field | field 3 f I
        format private protected field | field 6 f I
        format final volatile field | field 50 f I
        ok unassigned field flags | field f20 f I
        ok interface constant | access 601, super ~Object, field 1019 f I
        format interface instance field | access 601, super ~Object, field 11 f I
        format interface variable | access 601, super ~Object, field 9 f I
        format interface transient field | access 601, super ~Object, field 99 f I
        format interface enum field | access 601, super ~Object, field 4019 f I
        format public protected method | method 105 m ()V
        format abstract final method | method 411 m ()V
        format abstract private method | method 402 m ()V
        format abstract static method | method 408 m ()V
        format abstract native method | method 500 m ()V
        format abstract synchronized method | method 420 m ()V
        ok abstract strict method | method c00 m ()V
        format static constructor | method 8 <init> ()V, return
        format final constructor | method 10 <init> ()V, aconst_null, athrow
        format synchronized constructor | method 20 <init> ()V, aconst_null, athrow
        format bridge constructor | method 40 <init> ()V, aconst_null, athrow
        format native constructor | method 100 <init> ()V
        format constructor of an interface | access 601, super ~Object, init ()V, aconst_null,
            athrow
        ok default method | access 601, super ~Object, virtual ()V, return
        ok private interface method | access 601, super ~Object, method 2 m ()V, return
        ok static interface method | access 601, super ~Object, static ()V, return
        format package interface method | access 601, super ~Object, method 400 m ()V
        format protected interface method | access 601, super ~Object, method 404 m ()V
        format native interface method | access 601, super ~Object, method 101 m ()V
        format synchronized interface method | access 601, super ~Object, method 21 m ()V, return
        format initializer not static | method 0 <clinit> ()V, return
        ok initializer with odd flags | method 51f <clinit> ()V, return
        format initializer with a parameter | method 8 <clinit> (I)V, return
        format initializer with a result | method 8 <clinit> ()I, iconst_0, ireturn
        """;

    private static final String CONSTANTS = """
        format tag 0 | constant raw:00
        format tag 2 | constant raw:020000
        format tag 21 | constant raw:150001
        format Module constant in a class | constant utf8:a raw:130001
        format Package constant in a class | constant utf8:a raw:140001
        format Long in the last slot | constant class:T class:p/Base raw:050000000000000000
        format second slot of a Long | constant long:1 raw:080002
        format MethodType before version 51 | version 50, constant type:()V
        format MethodHandle before version 51 | version 50, constant handle:1:field:T.f:I
        format Dynamic before version 55 | version 54, constant condy:x:I
        ok Dynamic in version 55 | version 55, constant condy:x:I
        format zero byte in text | constant raw:01000100
        ok two-byte zero | constant raw:010002c080
        format lone continuation byte | constant raw:01000180
        format unfinished character | constant raw:010002e282
        format bad continuation byte | constant raw:010002c341
        format four-byte character | constant raw:010004f09f9880
        ok lone surrogate | constant raw:010003eda080
        format overlong two bytes | constant raw:010002c181
        format overlong three bytes | constant raw:010003e08181
        ok overlong in version 47 | version 47, constant raw:010002c181
        format Class of an Integer | constant int:1 raw:070001
        format Class of itself | constant raw:070001
        format String of index 0 | constant raw:080000
        format empty class name | constant class:
        format dot in a class name | constant class:a.b
        format semicolon in a class name | constant class:La;
        format leading slash | constant class:/a
        format trailing slash | constant class:a/
        format double slash | constant class:a//b
        ok odd class name | constant class:<a>-(b)
        ok array of 255 dimensions | constant class:([*255)I
        format array of 256 dimensions | constant class:([*256)I
        format array of void | constant class:[V
        format array of nothing | constant class:[
        format array of an unfinished class | constant class:[La
        format array of an empty class | constant class:[L;
        format array with a tail | constant class:[II
        format Fieldref of a method | constant field:T.f:()V
        format Methodref of a field | constant method:T.m:I
        format InterfaceMethodref of a field | constant imethod:T.m:I
        format Fieldref without a Class | constant nat:f:I raw:0900030003
        format Fieldref without a NameAndType | constant class:T raw:0900020002
        format Methodref of an initializer | constant method:T.<clinit>:()V
        format Methodref of a constructor with a result | constant method:T.<init>:()I
        format Methodref with an angle bracket | constant method:T.<m>:()V
        ok Fieldref with an angle bracket | constant field:T.<f>:I
        format NameAndType without a name | constant nat::I
        format NameAndType without a type | constant nat:f:
        format NameAndType of a bad type | constant nat:f:Q
        format MethodType of a field | constant type:I
        format handle of kind 0 | constant handle:0:field:T.f:I
        format handle of kind 10 | constant handle:10:method:T.m:()V
        format getter of a method | constant handle:1:method:T.m:()V
        format virtual handle of a field | constant handle:5:field:T.f:I
        format virtual handle of an interface method | constant handle:5:imethod:T.m:()V
        ok static handle of an interface method | constant handle:6:imethod:T.m:()V
        format the same in version 51 | version 51, constant handle:6:imethod:T.m:()V
        format interface handle of a class method | constant handle:9:method:T.m:()V
        format special handle of a constructor | constant handle:7:method:T.<init>:()V
        format constructor handle of a method | constant handle:8:method:T.m:()V
        ok constructor handle | constant handle:8:method:T.<init>:()V
        format Dynamic of a method type | constant condy:x:()V
        format InvokeDynamic of a field type | constant indy:x:I
        format no BootstrapMethods | constant nat:x:I raw:1100000003
        format bootstrap method out of range | constant nat:x:I raw:1100010003 condy:x:I
        """;

    private static final String MEMBERS = """
        format field twice | field 0 f I, field 8 f I
        ok fields that differ in type | field 0 f I, field 0 f J
        format method twice | method 100 m ()V, method 108 m ()V
        ok methods that differ in result | method 100 m ()V, method 100 m ()I
        format empty field name | field 0 '' I
        format slash in a field name | field 0 a/b I
        format bracket in a field name | field 0 a[ I
        format field name is no Utf8 | field 0 int:1 I
        format void field | field 0 f V
        format field of two types | field 0 f II
        format field with a method descriptor | field 0 f ()V
        format dot in a field's type | field 0 f La.b;
        format semicolon in a method name | method 100 a;b ()V
        format angle bracket in a method name | method 100 a> ()V
        format no result | method 100 m ()
        format no parenthesis | method 100 m (I
        format void parameter | method 100 m (V)V
        format two results | method 100 m ()VV
        ok parenthesis in a parameter's class | method 100 m (La)b;)V
        ok 255 static arguments | method 108 m ((I*255))V
        format 256 static arguments | method 108 m ((J*128))V
        ok 254 arguments and this | method 100 m ((D*127))V
        format 255 arguments and this | method 100 m ((I*255))V
        format constructor with a result | init ()I, aconst_null, athrow
        format method without code | static ()V
        format abstract method with code | method 401 m ()V, return
        format native method with code | method 101 m ()V, return
        """;

    private static final String ATTRIBUTES = """
        ok unknown attribute | class { Unknown 010203 }
        ok attribute out of place | class { Code 01 }, field 0 f I { SourceFile 01 }
        ok constant values | field 8 a Z { ConstantValue int:1 },
            field 8 b J { ConstantValue long:1 }, field 8 c L~String; { ConstantValue string:s }
        format long value of an int | field 8 f I { ConstantValue long:1 }
        format int value of a float | field 8 f F { ConstantValue int:1 }
        format string value of an Object | field 8 f L~Object; { ConstantValue string:s }
        format value at index 0 | field 8 f I { ConstantValue 0000 }
        format long ConstantValue attribute | field 8 f I { ConstantValue int:1 00 }
        format two values | field 8 f I { ConstantValue int:1 } { ConstantValue int:1 }
        ok bad value of an instance field | field 0 f I { ConstantValue long:1 00 }
        format Synthetic with a body | class { Synthetic 00 }
        format Deprecated with a body | method 100 m ()V { Deprecated 00 }
        ok Deprecated twice | class { Deprecated } { Deprecated }
        format Signature is no Utf8 | class { Signature int:1 }
        ok the same in version 48 | version 48, class { Signature int:1 }
        ok nonsense Signature | field 0 f I { Signature utf8:<<< }
        format Signature twice | class { Signature utf8:a } { Signature utf8:a }
        format SourceFile is no Utf8 | class { SourceFile class:T }
        format SourceFile twice | class { SourceFile utf8:a } { SourceFile utf8:a }
        format SourceDebugExtension twice | class { SourceDebugExtension } { SourceDebugExtension }
        ok malformed annotations | method 100 m ()V { RuntimeVisibleAnnotations 0005 ffff 0009 00 }
        format annotations twice |
            class { RuntimeVisibleAnnotations 0000 } { RuntimeVisibleAnnotations 0000 }
        format AnnotationDefault twice |
            method 100 m ()V { AnnotationDefault } { AnnotationDefault }
        ok Exceptions | method 100 m ()V { Exceptions 0001 class:Absent }
        format Exceptions of no Class | method 100 m ()V { Exceptions 0001 utf8:a }
        format Exceptions miscounted | method 100 m ()V { Exceptions 0001 class:T class:T }
        ok MethodParameters with a bad name | method 100 m (I)V { MethodParameters 01 ffff 0000 }
        format MethodParameters miscounted | method 100 m (I)V { MethodParameters 02 0000 0000 }
        format MethodParameters twice |
            method 100 m ()V { MethodParameters 00 } { MethodParameters 00 }
        ok InnerClasses | class { InnerClasses 0001 class:A class:T utf8:A 000a }
        format inner class 0 | class { InnerClasses 0001 0000 class:T 0000 0000 }
        format inner class in itself | class { InnerClasses 0001 class:A class:A 0000 0000 }
        format inner class in an array | class { InnerClasses 0001 class:A class:[I 0000 0000 }
        format inner class with a bad name | class { InnerClasses 0001 class:A 0000 int:1 0000 }
        format inner class final and abstract | class { InnerClasses 0001 class:A 0000 0000 0410 }
        format inner class twice |
            class { InnerClasses 0002 class:A 0000 0000 0000 class:A 0000 0000 0000 }
        format long InnerClasses attribute | class { InnerClasses 0000 00 }
        ok EnclosingMethod | class { EnclosingMethod class:A nat:m:()V }
        format EnclosingMethod without a class | class { EnclosingMethod 0000 0000 }
        format EnclosingMethod of a Utf8 | class { EnclosingMethod class:A utf8:m }
        format short EnclosingMethod attribute | class { EnclosingMethod class:A }
        ok bootstrap arguments |
            class { BootstrapMethods 0001 handle:1:field:T.f:I 0002 long:1 type:()V }
        format bootstrap method is no handle | class { BootstrapMethods 0001 method:T.m:()V 0000 }
        format bootstrap argument not loadable |
            class { BootstrapMethods 0001 handle:1:field:T.f:I 0001 utf8:a }
        format long BootstrapMethods attribute | class { BootstrapMethods 0000 00 }
        format BootstrapMethods twice | class { BootstrapMethods 0000 } { BootstrapMethods 0000 }
        format NestHost is no Class | class { NestHost utf8:a }
        ok the same in version 54 | version 54, class { NestHost utf8:a }
        format NestHost and NestMembers | class { NestHost class:A } { NestMembers 0000 }
        format NestMembers of no Class | class { NestMembers 0001 0000 }
        ok PermittedSubclasses | class { PermittedSubclasses 0001 class:A }
        ok no PermittedSubclasses | class { PermittedSubclasses 0000 }
        format final sealed class | access 31, class { PermittedSubclasses 0001 class:A }
        ok the same in version 60 | version 60, access 31,
            class { PermittedSubclasses 0001 class:A }
        ok Record | class { Record 0001 utf8:x utf8:I 0001 { Signature utf8:I } }
        format component with a bad name | class { Record 0001 utf8:a/b utf8:I 0000 }
        format component with a bad type | class { Record 0001 utf8:x utf8:V 0000 }
        format component with a bad Signature |
            class { Record 0001 utf8:x utf8:I 0001 { Signature 0000 } }
        format long Record attribute | class { Record 0000 00 }
        """;

    private static final String CODE = """
        format no code | stack 0
        ok 65535 bytes of code | bytes (00*65534), return
        format 65536 bytes of code | bytes (00*65535), return
        format Code twice | static ()V { Code 0000 0000 00000001 b1 0000 0000 }, return
        format long Code attribute | static ()V { Code 0000 0000 00000001 b1 0000 0000 00 }
        format arguments beyond max_locals | virtual (J)V, locals 2, return
        format empty handler range | return, athrow, catch 0 0 1
        format handler range past the end | return, athrow, catch 0 3 1
        format handler past the end | return, catch 0 1 1
        format catch type is no Class | return, athrow, catch 0 1 1 int:1
        format handler range starts in an instruction | bipush 0, return, frame / ~Throwable,
            athrow, catch 1 2 3
        format handler range ends in an instruction | bipush 0, return, frame / ~Throwable,
            athrow, catch 0 1 3
        format handler in an instruction | bipush 0, return, catch 0 2 1
        ok two line tables | return,
            attribute { LineNumberTable 0000 } { LineNumberTable 0001 0000 0007 }
        format line past the end | return, attribute { LineNumberTable 0001 0001 0007 }
        format lines miscounted | return, attribute { LineNumberTable 0002 0000 0007 }
        ok variable | return, attribute { LocalVariableTable 0001 0000 0001 utf8:x utf8:J 0006 }
        format variable beyond max_locals | return,
            attribute { LocalVariableTable 0001 0000 0001 utf8:x utf8:J 0007 }
        format variable past the end | return,
            attribute { LocalVariableTable 0001 0000 0002 utf8:x utf8:I 0000 }
        format variable with a bad name | return,
            attribute { LocalVariableTable 0001 0000 0001 utf8:a.b utf8:I 0000 }
        format variable with a bad type | return,
            attribute { LocalVariableTable 0001 0000 0001 utf8:x utf8:V 0000 }
        format variable from inside an instruction | bipush 0, return,
            attribute { LocalVariableTable 0001 0001 0001 utf8:x utf8:I 0000 }
        format variable twice | return,
            attribute { LocalVariableTable 0002 0000 0001 utf8:x utf8:I 0000 0000 0001 utf8:x
            utf8:F 0000 }
        format generic type of no variable | return,
            attribute { LocalVariableTable 0001 0000 0001 utf8:x utf8:I 0000 },
            attribute { LocalVariableTypeTable 0001 0000 0001 utf8:y utf8:TT; 0000 }
        ok generic types alone | return,
            attribute { LocalVariableTypeTable 0001 0000 0001 utf8:y utf8:TT; 0000 }
        format StackMapTable twice | return, attribute { StackMapTable 0000 } { StackMapTable 0000 }
        """;

    private FormatCases() {
    }

    public static List<Case> all() {
        List<Case> cases = new ArrayList<>();
        cases.addAll(Case.parse(OUTLINE, 61));
        cases.addAll(Case.parse(MODIFIERS, 61, 52, 51, 49, 48));
        cases.addAll(Case.parse(CONSTANTS, 61));
        cases.addAll(Case.parse(MEMBERS, 61));
        cases.addAll(Case.parse(ATTRIBUTES, 61));
        cases.addAll(Case.parse(CODE, 61, 49, 48));
        return cases;
    }
}
