# Picks each name with its DEFINITION, or each definition with its NAME.
id: swift
language: swift
utils:
  member: {inside: {any: [kind: source_file, kind: class_body, kind: enum_class_body, kind: protocol_body]}}
rule:
  any:
    - any: [kind: class_declaration, kind: protocol_declaration, kind: function_declaration, kind: protocol_function_declaration,
        kind: typealias_declaration, kind: associatedtype_declaration, kind: macro_declaration]
      has: {pattern: $$NAME, follows: {regex: ^(class|struct|enum|actor|protocol|func|typealias|associatedtype|macro)$, not: {kind: modifiers}}, not: {regex: ^func$}}
    - any: [kind: init_declaration, kind: deinit_declaration, kind: subscript_declaration]
      has: {pattern: $$NAME, regex: ^(init|deinit|subscript)$}
    - kind: simple_identifier
      inside: {pattern: $DEFINITION, kind: enum_entry}
      not: {follows: {regex: ^=$}}
    - kind: simple_identifier
      inside:
        kind: pattern
        inside: {pattern: $DEFINITION, any: [kind: property_declaration, kind: protocol_property_declaration], matches: member}
