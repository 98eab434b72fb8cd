; pow and powi over every pair of 16 numbers.
@x = addrspace(4) constant [16 x float] [float 0.0, float -0.0, float 1.0, float -1.0,
  float 0.5, float -0.5, float 2.0, float -3.0, float 7.25, float 31.0, float -20.0,
  float 1.0009765625, float 65537.0, float 0x7FF0000000000000,
  float 0xFFF0000000000000, float 0x7FF8000000000000]
define amdgpu_kernel void @k(ptr addrspace(1) %pow, ptr addrspace(1) %powi) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %row = lshr i32 %i, 4
  %column = and i32 %i, 15
  %n = sub i32 %column, 7
  %px = getelementptr float, ptr addrspace(4) @x, i32 %row
  %py = getelementptr float, ptr addrspace(4) @x, i32 %column
  %x = load float, ptr addrspace(4) %px
  %y = load float, ptr addrspace(4) %py
  %a = call float @llvm.pow(float %x, float %y)
  %b = call float @llvm.powi(float %x, i32 %n)
  %pa = getelementptr float, ptr addrspace(1) %pow, i32 %i
  %pb = getelementptr float, ptr addrspace(1) %powi, i32 %i
  store float %a, ptr addrspace(1) %pa
  store float %b, ptr addrspace(1) %pb
  ret void
}
