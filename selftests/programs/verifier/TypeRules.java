// SPDX-License-Identifier: GPL-2.0

import classfiles.Case;
import classfiles.TypeCases;

/** Classes that keep or break each of the constraints on code get the verdict that java gives. */
public class TypeRules {
    public static void main(String[] args) throws ReflectiveOperationException {
        Case.printVerdicts(TypeCases.all());
    }
}
