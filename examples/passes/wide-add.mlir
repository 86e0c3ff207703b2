// Adds 2^32 to a 64-bit number that is stored as two 32-bit words, low word first.
//
// The low word of the constant is zero. MLIR's canonicalizer folds an IAddCarry
// of zero with the sum and the carry exchanged, which miscompiles this kernel.
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @wide_add(%low_ptr: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %high_ptr = spirv.InBoundsPtrAccessChain %low_ptr[%one] : !spirv.ptr<i32, CrossWorkgroup>, i32 -> !spirv.ptr<i32, CrossWorkgroup>
    %low = spirv.Load "CrossWorkgroup" %low_ptr : i32
    %high = spirv.Load "CrossWorkgroup" %high_ptr : i32
    %pair = spirv.IAddCarry %low, %zero : !spirv.struct<(i32, i32)>
    %new_low = spirv.CompositeExtract %pair[0 : i32] : !spirv.struct<(i32, i32)>
    %carry = spirv.CompositeExtract %pair[1 : i32] : !spirv.struct<(i32, i32)>
    %sum = spirv.IAdd %high, %one : i32
    %new_high = spirv.IAdd %sum, %carry : i32
    spirv.Store "CrossWorkgroup" %low_ptr, %new_low : i32
    spirv.Store "CrossWorkgroup" %high_ptr, %new_high : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @wide_add
}
