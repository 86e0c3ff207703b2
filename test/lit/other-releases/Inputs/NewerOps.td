// Kinds of op that a newer MLIR may add.
include "mlir/Dialect/SPIRV/IR/SPIRVBase.td"

class NewSetOp<string name, int number> :
    SPIRV_ExtInstOp<name, "New", "New.Set.1", number> {
  let results = (outs SPIRV_Type:$result);
}

def SPIRV_ANewSetOp : NewSetOp<"Plain", 300> {
  let arguments = (ins SPIRV_Type:$input);
}
def SPIRV_BNewSetOp : NewSetOp<"WithAttribute", 301> {
  let arguments = (ins I32Attr:$axis, SPIRV_Type:$input);
}
def SPIRV_FloatAttributeOp : SPIRV_Op<"FloatAttribute"> {
  let arguments = (ins F32Attr:$scale);
}
def SPIRV_IrregularOp : SPIRV_Op<"Irregular"> {
  let autogenSerialization = 0;
  let hasOpcode = 0;
}
def SPIRV_LeadingListOp : SPIRV_Op<"LeadingList"> {
  let arguments = (ins Variadic<SPIRV_Type>:$list, SPIRV_Type:$last);
}
def SPIRV_TwoResultsOp : SPIRV_Op<"TwoResults"> {
  let results = (outs SPIRV_Type:$low, SPIRV_Type:$high);
}
