// SPDX-License-Identifier: GPL-2.0

import classfiles.Case;
import classfiles.FormatCases;

/** Classes that keep or break each of the format checks get the verdict that java gives. */
public class FormatRules {
    public static void main(String[] args) throws ReflectiveOperationException {
        Case.printVerdicts(FormatCases.all());
    }
}
