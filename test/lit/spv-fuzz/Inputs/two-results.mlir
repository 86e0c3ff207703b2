// launch: --input 3xi32=-5,0,0
!p = !spirv.ptr<i32, CrossWorkgroup>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel], []> {
  spirv.func @k(%p: !p) "None" {
    %one = spirv.Constant 1 : i32
    %two = spirv.Constant 2 : i32
    %x = spirv.Load "CrossWorkgroup" %p : i32
    %square = spirv.IMul %x, %x : i32
    %first = spirv.PtrAccessChain %p[%one] : !p, i32 -> !p
    spirv.Store "CrossWorkgroup" %first, %square : i32
    %small = spirv.SLessThan %x, %two : i32
    %r = spirv.Select %small, %one, %two : i1, i32
    %second = spirv.PtrAccessChain %p[%two] : !p, i32 -> !p
    spirv.Store "CrossWorkgroup" %second, %r : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
}
