// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Terraform's templates

export const EXPRESSIONS = [
  '1 + 2 * 3 - 4 / 2 - 1',
  '-local.n + 7 % 4 * local.map.b',
  '!local.yes || local.n >= 3 && local.map["a"] != 2',
  'local.yes ? "a" : false ? "b" : "c"',
  '!local.yes ? "a" : !local.yes ? "b" : local.yes ? "c" : "d"',
  'local.yes ? 1 : "a"',
  'local.yes ? { a = 1, b = "x" } : {}',
  'local.yes ? { a = 1, b = "x" } : { a = 2, b = "y" }',
  '(1 + 2) * (local.map).b',
  '"1" == 1',
  '"${local.n}"',
  '" é😀 ${ local.n } # $${a} %%{b} \\"\\\\ \\n \\u00e9 "',
  '"a ${~ local.n ~} b%{ if local.yes } c %{ else }d%{ endif }"',
  'local.list.0',
  '{ (local.list[0]) = 1, "b.c" : 2, "${local.n}" = null, local = 4 }',
  '[for i, v in local.list : "${i}${v}" if v != "b"]',
  '{ for k, v in local.map : upper(k) => v + 1 }',
  '{ for v in ["a", "b", "a"] : v => v... }',
  '[for k, v in toset(["b", "a", "b"]) : "${k}${v}"]',
  'try(local.map.missing, local.list[9], "fallback")',
  '[can(local.map.a), can(local.map.z)]',
  'merge(local.map, null, { b = 3, c = { d = 4 } })',
  'merge([{ a = 1 }, { b = 2 }]...)',
  'concat(local.list, [1], [])',
  'flatten([[1, [2]], [], 3])',
  'compact(["a", "", null])',
  '[keys(local.map), values(local.map), length(local.map), length("é1")]',
  '[tolist([1, "a"]), tomap({ a = true, b = "x" }), tostring(1), tonumber("2"), tobool("true")]',
  '[lookup(local.map, "a", 0), lookup(local.map, "z", 0), coalesce("", null, "x")]',
  '[join("-", local.list), split(",", "a,,b"), replace("a.b.c", ".", "$&"), format("%s-%d%%", "a", 2)]',
  '[lower("A"), trimspace(" a\\n"), chomp("a\\n\\n"), trimprefix("ab", "a"), trimsuffix("ab", "b"), indent(2, "a\\nb\\n")]',
  '[startswith("ab", "a"), endswith("ab", "a"), strcontains("ab", "b"), contains(local.list, "b"), distinct([1, 1, 2])]',
  '[basename("a/b.c"), dirname("a/b/c"), base64encode("é"), min(2, 1), max(2, 1), range(3), range(1, 3), path.module]',
  'yamlencode({ b = [1, { c = true, d = [] }, ["x"]], a = { e = null, f = {} } })',
  'jsonencode({ b = "<&>", a = [1.5, null] })',
  '[yamldecode(file("values.yaml")), jsondecode("{\\"a\\": [1]}")]',
  'templatefile("${path.module}/values.tftpl", { names = local.list, map = local.map, on = false })',
  '[var.text, var.number, var.tags, var.object, var.set, var.from_file, local.overridden]',
  '<<E\n  a: ${local.n} # b\n\n    "c" \\n $${d}\nE',
  '<<-E\n    a:\n\n      b: ${local.n}\n    %{ for v in local.list ~}\n    - ${v}\n    %{ endfor ~}\n    E',
  '<<-E\n    a:\n    %{~ if local.yes ~}\n      b\n    %{~ endif ~}\n    c\n  E',
  '<<-E\n  a\n${local.n}\n  E',
];

export const SURROUNDINGS = {
  'surroundings.tf': `locals {
  n = 3
  yes = true
  list = ["a", "b", "c"]
  map = { b = 2, a = 1 }
  overridden = "before"
}
variable "text" {
  type = string
  default = 1
}
variable "number" {
  type = number
  default = "2"
}
variable "tags" {
  type = map(string)
  default = { a = 1, b = true }
}
variable "object" {
  type = list(object({ a = string, b = optional(number, 5) }))
  default = [{ a = 1 }]
}
variable "set" {
  type = set(string)
  default = ["b", "a", "b"]
}
variable "from_file" { default = "default" }
`,
  'a_override.tf': `locals {
  overridden = "after"
}
`,
  'terraform.tfvars': `from_file = "weaker"
`,
  'a.auto.tfvars': `from_file = "stronger"
`,
  'values.yaml': `a: &x [1, "2"]
b: *x
`,
  'values.tftpl': `# \${length(names)}
names:
%{ for name in names ~}
  - \${name}
%{ endfor ~}
%{~ for k, v in map }
\${k}: \${v}
  %{~ endfor }
%{ if on }on%{ else ~}  

 off%{ endif }`,
};
