//===- Shapes.cpp - Modules of a given shape and size ---------------------===//
//
// Each shape writes the body of @main. It starts from the i32 value %v0, and
// may use the variable %mem and the constants %zero and %one.
//
//===----------------------------------------------------------------------===//

#include "bench/Shapes.h"

#include "input/Input.h"
#include "spvflow/serializer/Serialize.h"

using namespace llvm;

namespace spvflow::bench {
namespace {
/// Writes `pattern` for each i below `count`, with i for "{i}" and i + 1 for
/// "{n}".
void repeat(raw_ostream &out, unsigned count, StringRef pattern) {
  for (unsigned i = 0; i < count; ++i) {
    for (StringRef rest = pattern; !rest.empty();) {
      if (rest.consume_front("{i}")) {
        out << i;
      } else if (rest.consume_front("{n}")) {
        out << i + 1;
      } else {
        out << rest.front();
        rest = rest.drop_front();
      }
    }
    out << '\n';
  }
}

void store(raw_ostream &out, unsigned value) {
  out << "spirv.Store \"Function\" %mem, %v" << value << " : i32\n";
}

void straight(raw_ostream &out, unsigned count) {
  constexpr const char *kOps[] = {"IAdd", "IMul", "BitwiseXor"};
  for (unsigned i = 1; i <= count; ++i) {
    if (i % 5 == 0)
      store(out, i - 1);
    else if (i % 5 == 1)
      out << "%v" << i << " = spirv.Load \"Function\" %mem : i32\n";
    else
      out << "%v" << i << " = spirv." << kOps[i % 5 - 2] << " %v" << i - 1
          << ", %v0 : i32\n";
  }
}

void diamonds(raw_ostream &out, unsigned count) {
  repeat(out, count, R"(%c{i} = spirv.SLessThan %v{i}, %one : i32
spirv.BranchConditional %c{i}, ^then{i}, ^else{i}
^then{i}:
%t{i} = spirv.IAdd %v{i}, %one : i32
spirv.Branch ^join{i}(%t{i} : i32)
^else{i}:
%e{i} = spirv.ISub %v{i}, %one : i32
spirv.Branch ^join{i}(%e{i} : i32)
^join{i}(%v{n}: i32):)");
  store(out, count);
}

void selections(raw_ostream &out, unsigned count) {
  repeat(out, count, R"(%c{i} = spirv.SLessThan %v{i}, %one : i32
%v{n} = spirv.mlir.selection -> i32 {
spirv.BranchConditional %c{i}, ^then, ^else
^then:
%t = spirv.IAdd %v{i}, %one : i32
spirv.Branch ^merge(%t : i32)
^else:
%e = spirv.ISub %v{i}, %one : i32
spirv.Branch ^merge(%e : i32)
^merge(%r: i32):
spirv.mlir.merge %r : i32
})");
  store(out, count);
}

void loops(raw_ostream &out, unsigned count) {
  repeat(out, count, R"(%v{n} = spirv.mlir.loop -> i32 {
spirv.Branch ^header(%zero, %v{i} : i32, i32)
^header(%i: i32, %sum: i32):
%c = spirv.SLessThan %i, %v0 : i32
spirv.BranchConditional %c, ^body, ^merge
^body:
%s = spirv.IAdd %sum, %i : i32
spirv.Branch ^continue
^continue:
%next = spirv.IAdd %i, %one : i32
spirv.Branch ^header(%next, %s : i32, i32)
^merge:
spirv.mlir.merge %sum : i32
})");
  store(out, count);
}

void nest(raw_ostream &out, unsigned count) {
  repeat(out, count, R"(%c{i} = spirv.SLessThan %v{i}, %one : i32
spirv.mlir.selection {
spirv.BranchConditional %c{i}, ^then, ^merge
^then:
%v{n} = spirv.IAdd %v{i}, %one : i32)");
  store(out, count);
  repeat(out, count, "spirv.Branch ^merge\n^merge:\nspirv.mlir.merge\n}");
}

void switchCases(raw_ostream &out, unsigned count) {
  out << "%v1 = spirv.mlir.selection -> i32 {\n"
         "spirv.Switch %v0 : i32, [default: ^default\n";
  repeat(out, count, ", {i}: ^case{i}");
  out << "]\n^default:\nspirv.Branch ^merge(%zero : i32)\n";
  repeat(out, count, R"(^case{i}:
%x{i} = spirv.IAdd %v0, %one : i32
spirv.Branch ^merge(%x{i} : i32))");
  out << "^merge(%r: i32):\nspirv.mlir.merge %r : i32\n}\n";
  store(out, 1);
}

void funcs(raw_ostream &out, unsigned count) {
  repeat(out, count, "%v{n} = spirv.FunctionCall @f{i}(%v{i}) : (i32) -> i32");
  store(out, count);
}

void smallFunctions(raw_ostream &out, unsigned count) {
  repeat(out, count, R"(spirv.func @f{i}(%x: i32) -> i32 "None" {
%a = spirv.IMul %x, %x : i32
%b = spirv.IAdd %a, %x : i32
spirv.ReturnValue %b : i32
})");
}

void tableReaders(raw_ostream &out, unsigned count) {
  repeat(out, count, R"(spirv.func @f{i}(%x: i32) -> i32 "None" {
%table = spirv.Constant #table : !table
%a = spirv.CompositeExtract %table[{i} : i32] : !table
spirv.ReturnValue %a : i32
})");
}

void tableAliases(raw_ostream &out, unsigned count) {
  out << "!table = !spirv.array<" << count << " x i32>\n#table = dense<[";
  interleaveComma(seq(count), out);
  out << "]> : tensor<" << count << "xi32>\n";
}

void variables(raw_ostream &out, unsigned count) {
  repeat(out, count,
         R"(%g{i} = spirv.mlir.addressof @g{i} : !spirv.ptr<i32, Private>
spirv.Store "Private" %g{i}, %v0 : i32)");
}

void globalVariables(raw_ostream &out, unsigned count) {
  repeat(out, count, "spirv.GlobalVariable @g{i} : !spirv.ptr<i32, Private>");
}

void specs(raw_ostream &out, unsigned count) {
  repeat(out, count, R"(%s{i} = spirv.mlir.referenceof @s{i} : i32
%v{n} = spirv.IAdd %v{i}, %s{i} : i32)");
  store(out, count);
}

void specConstants(raw_ostream &out, unsigned count) {
  repeat(out, count, "spirv.SpecConstant @s{i} spec_id({i}) = {i} : i32");
}

void members(raw_ostream &out, unsigned count) {
  out << "%struct = spirv.Variable : !wide\n";
  repeat(out, count, R"(%k{i} = spirv.Constant {i} : i32
%m{i} = spirv.AccessChain %struct[%k{i}] : !wide, i32 -> !spirv.ptr<i32, Function>
spirv.Store "Function" %m{i}, %v0 : i32)");
}

void structAlias(raw_ostream &out, unsigned count) {
  out << "!wide = !spirv.ptr<!spirv.struct<(";
  interleaveComma(std::vector<StringRef>(count, "i32"), out);
  out << ")>, Function>\n";
}

void flags(raw_ostream &out, unsigned count) {
  out << "%true = spirv.Constant true\n%false = spirv.Constant false\n";
  repeat(out, count, R"(%x{i} = spirv.Load "Function" %mem : i32
%c{i} = spirv.SLessThan %x{i}, %one : i32
spirv.BranchConditional %c{i}, ^set{i}, ^join{i}(%false : i1)
^set{i}:
spirv.Store "Function" %mem, %one : i32
spirv.Branch ^join{i}(%true : i1)
^join{i}(%flag{i}: i1):)");
  repeat(out, count, R"(spirv.BranchConditional %flag{i}, ^use{i}, ^next{i}
^use{i}:
spirv.Store "Function" %mem, %zero : i32
spirv.Branch ^next{i}
^next{i}:)");
}

void pairedCases(raw_ostream &out, unsigned count) {
  out << "%v1 = spirv.mlir.selection -> i32 {\n"
         "spirv.Switch %v0 : i32, [default: ^merge(%zero : i32)\n";
  repeat(out, count,
         ", {n}0: ^case{i}(%zero : i32), {n}1: ^case{i}(%one : i32)");
  out << "]\n";
  repeat(out, count, R"(^case{i}(%p{i}: i32):
%x{i} = spirv.IAdd %v0, %p{i} : i32
spirv.Branch ^merge(%x{i} : i32))");
  out << "^merge(%r: i32):\nspirv.mlir.merge %r : i32\n}\n";
  store(out, 1);
}

constexpr unsigned kAnyCount = 100000, kComparedShapes = 7;
constexpr Shape kShapes[] = {
    {"straight", 1, kAnyCount, straight},
    {"diamonds", 6, kAnyCount, diamonds},
    {"selections", 8, kAnyCount, selections},
    {"loops", 9, kAnyCount, loops},
    {"nest", 6, binary::kMaxNestingDepth, nest},
    {"switch", 2, binary::kMaxSwitchCases, switchCases},
    {"funcs", 5, kAnyCount, funcs, smallFunctions},
    {"tables", 5, kAnyCount, funcs, tableReaders, tableAliases},
    {"variables", 3, kAnyCount, variables, globalVariables},
    {"specs", 3, kAnyCount, specs, specConstants},
    {"members", 3, binary::kMaxStructMembers, members, nullptr, structAlias},
    {"flags", 8, kAnyCount, flags},
    {"pairs", 2, binary::kMaxSwitchCases / 2, pairedCases}};
} // namespace

std::string Shape::text(unsigned count) const {
  bool isKernel = writeBody == diamonds || writeBody == flags;
  std::string text;
  raw_string_ostream out(text);
  if (writeAliases)
    writeAliases(out, count);
  out << "spirv.module "
      << (isKernel ? "Physical64 OpenCL requires "
                     "#spirv.vce<v1.2, [Addresses, Kernel], []>"
                   : "Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []>")
      << " {\n";
  if (writeGlobals)
    writeGlobals(out, count);
  out << R"(spirv.func @main() "None" {
%zero = spirv.Constant 0 : i32
%one = spirv.Constant 1 : i32
%mem = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
%v0 = spirv.Load "Function" %mem : i32
)";
  writeBody(out, count);
  out << "spirv.Return\n}\n"
      << (isKernel ? "spirv.EntryPoint \"Kernel\" @main\n"
                   : "spirv.EntryPoint \"GLCompute\" @main\n"
                     "spirv.ExecutionMode @main \"LocalSize\", 1, 1, 1\n")
      << "}\n";
  return text;
}

mlir::OwningOpRef<mlir::spirv::ModuleOp>
Shape::parse(unsigned count, mlir::MLIRContext *context) const {
  auto module = input::loadModule(
      {name.str(), input::InputKind::MlirText, text(count)}, context);
  if (!module)
    reportFatalInternalError("the shape " + name + " does not parse");
  return module;
}

ArrayRef<Shape> allShapes() { return kShapes; }

ArrayRef<Shape> comparedShapes() {
  return allShapes().take_front(kComparedShapes);
}

const Shape &shapeNamed(StringRef name) {
  for (const Shape &shape : kShapes)
    if (shape.name == name)
      return shape;
  reportFatalInternalError("no shape is called " + name);
}

binary::Words serializeOrDie(mlir::spirv::ModuleOp module) {
  binary::Words words;
  if (failed(serialize(module, words)))
    reportFatalInternalError("a benchmark's module does not serialize");
  return words;
}

} // namespace spvflow::bench
