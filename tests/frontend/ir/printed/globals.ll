source_filename = "a\22b.cl"
target triple = "amdgcn-amd-amdhsa"
$c = comdat any
%S = type <{ i8, [2 x %T] }>
%T = type { float, <3 x i15> }
%"odd name" = type opaque
@s = internal unnamed_addr addrspace(4) constant [3 x i8] c"a\0A\00", align 2
@g = protected addrspace(1) externally_initialized global %S zeroinitializer, section "x", comdat($c), !tag !0
@p = global ptr addrspace(1) getelementptr inbounds nuw (i8, ptr addrspace(1) @g, i64 1)
@wide = global { i128, half, float } { i128 -18446744073709551617, half 0xH3C01, float 0x7FF4000020000000 }
@lds = external addrspace(3) global [0 x i32]
@a = alias i8, ptr addrspace(4) @s

!0 = distinct !{!0, null, !"text", i32 1, !{}}
!1 = !DIExpression(DW_OP_deref)
