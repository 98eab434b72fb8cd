define amdgpu_cs void @bump(ptr addrspace(1) inreg %data) {
  %value = load i32, ptr addrspace(1) %data, align 4
  %sum = add i32 %value, 1
  store i32 %sum, ptr addrspace(1) %data, align 4
  ret void
}
