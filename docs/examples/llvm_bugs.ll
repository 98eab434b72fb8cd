; Functions that llc 22 compiles wrongly for gfx900. ../llvm-bugs.md explains each.

define i32 @reduce_constant() {
  %r = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 123, i32 0)
  ret i32 %r
}

define i32 @udiv_24_bits(i24 %a, i24 %b) {
  %q = udiv i24 %a, %b
  %r = zext i24 %q to i32
  ret i32 %r
}

define i64 @mul_u24_add(i32 %a, i32 %b, i64 %c) {
  %product = call i64 @llvm.amdgcn.mul.u24.i64(i32 %a, i32 %b)
  %r = add i64 %product, %c
  ret i64 %r
}

define i32 @ubfe_low_bit(i32 %x) {
  %sign = ashr i32 %x, 31
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %sign, i32 0, i32 1)
  ret i32 %r
}

define i32 @add_shifted_half(i16 %a, i32 %b) {
  %shifted = ashr i16 %a, 8
  %wide = zext i16 %shifted to i32
  %r = add i32 %wide, %b
  ret i32 %r
}

define i64 @masked_mad(i64 %x) {
  %low = and i64 %x, 16777215
  %product = mul i64 %low, 255
  %r = add i64 %product, %x
  ret i64 %r
}

define i32 @sdiv_narrowed(i16 %a, i16 %b) {
  %x = sext i16 %a to i32
  %y = sext i16 %b to i32
  %r = sdiv i32 %x, %y
  ret i32 %r
}

define amdgpu_kernel void @ctlz_or_minus_one(ptr addrspace(1) %p) {
  %x = load i16, ptr addrspace(1) %p, align 1
  %count = call i16 @llvm.ctlz.i16(i16 %x, i1 true)
  %none = icmp eq i16 %x, 0
  %r = select i1 %none, i16 -1, i16 %count
  store i16 %r, ptr addrspace(1) %p
  ret void
}

define i1 @fptoui_to_i1(double %x) {
  %r = fptoui double %x to i1
  ret i1 %r
}

define bfloat @wide_to_bfloat(i128 %x) {
  %r = uitofp i128 %x to bfloat
  ret bfloat %r
}

define bfloat @fma_bfloat(bfloat %a, bfloat %b, bfloat %c) {
  %r = call bfloat @llvm.fma.bf16(bfloat %a, bfloat %b, bfloat %c)
  ret bfloat %r
}

define float @zero_minus(float %a, float %b) {
  %negated = fsub float 0.0, %a
  %r = fmul float %negated, %b
  ret float %r
}

define float @max_of_max(float %a, float %b, float %c) {
  %inner = call float @llvm.maxnum.f32(float %a, float %b)
  %r = call float @llvm.maxnum.f32(float %c, float %inner)
  ret float %r
}

define float @fract_of_infinity(float nofpclass(nan) %x) {
  %floor = call float @llvm.floor.f32(float %x)
  %part = fsub float %x, %floor
  %r = call float @llvm.minnum.f32(float %part, float 0x3FEFFFFFE0000000)
  ret float %r
}

define half @select_zero(half %a, half %b) {
  %greater = fcmp nnan nsz ogt half %a, %b
  %r = select i1 %greater, half %a, half %b
  ret half %r
}

define float @exp2_of_half(half %x) {
  %wide = fpext half %x to float
  %r = call float @llvm.exp2.f32(float %wide)
  ret float %r
}

define amdgpu_kernel void @compare_extended(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %all = load <4 x i16>, ptr addrspace(1) %in, align 2
  %first = load i16, ptr addrspace(1) %in, align 2
  %wide = sext i16 %first to i32
  %x = bitcast i32 %wide to float
  %unordered = fcmp ueq float %x, -255.0
  store <4 x i16> %all, ptr addrspace(1) %out, align 2
  %r = zext i1 %unordered to i8
  store i8 %r, ptr addrspace(1) %out
  ret void
}

define i32 @late_alloca(i1 %go, i32 %index) {
entry:
  br i1 %go, label %body, label %end
body:
  %array = alloca [2 x i32], addrspace(5)
  store volatile i32 7, ptr addrspace(5) %array
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %index
  %value = load volatile i32, ptr addrspace(5) %slot
  br label %end
end:
  %r = phi i32 [ %value, %body ], [ 0, %entry ]
  ret i32 %r
}

define amdgpu_kernel void @pass_inreg(ptr addrspace(1) %out, i32 %x) {
  %r = call i32 @take_inreg(i32 inreg %x)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define i32 @take_inreg(i32 inreg %x) {
  ret i32 %x
}

define float @negate_median(float %x, float %y, float %z) {
  %m = call float @llvm.amdgcn.fmed3.f32(float %x, float %y, float %z)
  %r = fneg float %m
  ret float %r
}

define float @mad_mix_denormal(i32 %a, i32 %b) "denormal-fp-math-f32"="preserve-sign" {
  %a16 = trunc i32 %a to i16
  %b16 = trunc i32 %b to i16
  %ah = bitcast i16 %a16 to half
  %bh = bitcast i16 %b16 to half
  %x = fpext half %ah to float
  %y = fpext half %bh to float
  %r = call float @llvm.fmuladd.f32(float %x, float %y, float 0.0)
  ret float %r
}

@first = internal addrspace(3) global [16 x i8] poison, align 4
@second = internal addrspace(3) global [16 x i8] poison, align 4

define amdgpu_kernel void @copy_through_lds(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call void @llvm.memcpy.p3.p1.i32(ptr addrspace(3) align 4 @first, ptr addrspace(1) align 4 %in, i32 16, i1 false)
  call void @llvm.memcpy.p1.p3.i32(ptr addrspace(1) align 4 %out, ptr addrspace(3) align 4 @first, i32 16, i1 false)
  call void @llvm.memcpy.p3.p1.i32(ptr addrspace(3) align 4 @second, ptr addrspace(1) align 4 %in, i32 16, i1 false)
  call void @llvm.memcpy.p1.p3.i32(ptr addrspace(1) align 4 %out, ptr addrspace(3) align 4 @second, i32 16, i1 false)
  ret void
}

define float @reciprocal_root(float %x) {
  %root = call arcp float @llvm.sqrt.f32(float %x)
  %r = fdiv arcp float 1.0, %root
  ret float %r
}

define half @narrow_product(float %x, float %y) "denormal-fp-math-f32"="preserve-sign" {
  %product = fmul float %x, %y
  %r = fptrunc float %product to half
  ret half %r
}

define i64 @compare_ordered(float %x, float %y) {
  %r = call i64 @llvm.amdgcn.fcmp.i64.f32(float %x, float %y, i32 6)
  ret i64 %r
}

define float @clamp_nan(float %x) "amdgpu-dx10-clamp"="false" {
  %r = call float @llvm.amdgcn.fmed3.f32(float 0.0, float 1.0, float %x)
  ret float %r
}

define amdgpu_kernel void @repeated_add(ptr addrspace(3) %sum, float %x) {
  %old = atomicrmw fadd ptr addrspace(3) %sum, float %x syncscope("workgroup") monotonic
  ret void
}

define i32 @switch_default(i32 %x, <4 x i32> %v) {
entry:
  %for_default = extractelement <4 x i32> %v, i32 3
  %for_four = extractelement <4 x i32> %v, i32 1
  switch i32 %x, label %default [
    i32 1, label %one
    i32 4, label %four
    i32 6, label %six
  ]
default:
  br label %join
one:
  br label %join
four:
  br label %join
six:
  br label %join
join:
  %r = phi i32 [ %for_default, %default ], [ 0, %one ], [ %for_four, %four ], [ %x, %six ]
  ret i32 %r
}

define amdgpu_kernel void @guarded_load(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in,
                                        ptr addrspace(1) noalias %keys) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %my_key = getelementptr i32, ptr addrspace(1) %keys, i32 %id
  %key = load i32, ptr addrspace(1) %my_key
  switch i32 %key, label %near [ i32 2, label %done  i32 3, label %done  i32 5, label %far ]
near:
  %first = load i32, ptr addrspace(1) %in, align 1
  br label %done
far:
  %place = getelementptr i32, ptr addrspace(1) %in, i32 14
  %later = load i32, ptr addrspace(1) %place
  br label %done
done:
  %value = phi i32 [ %first, %near ], [ %later, %far ], [ 0, %entry ], [ 0, %entry ]
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %mine
  ret void
}

define i32 @subtract_neighbour(i32 %x) {
  %other = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 177, i32 15, i32 15, i1 true)
  %r = sub i32 %x, %other
  ret i32 %r
}

define i64 @sdiv_64_narrowed(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %r = sdiv i64 %x, %y
  ret i64 %r
}

define i32 @wrapping_index(i32 %i) {
  %array = alloca [2 x i32], addrspace(5)
  store <2 x i32> <i32 5, i32 6>, ptr addrspace(5) %array, align 4
  %far = or i32 %i, 1073741824
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %far
  store i32 7, ptr addrspace(5) %slot
  %r = load i32, ptr addrspace(5) %array
  ret i32 %r
}

define float @median_of_nan(float %a, float %y, float %z) {
  %x = fadd float %a, 1.0
  %low = call nnan float @llvm.minnum.f32(float %y, float %z)
  %high = call nnan float @llvm.maxnum.f32(float %y, float %z)
  %cut = call float @llvm.minnum.f32(float %high, float %x)
  %r = call nnan float @llvm.maxnum.f32(float %low, float %cut)
  ret float %r
}
