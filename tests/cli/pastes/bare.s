; case: registers that are not set stay zero, and labels fall through
; run: gcnsim run k.s --grid 2,2 --group 1,1 --buf 0=u32:2:9 --expect 0=u32:2:0
; lacks: assumed
start:
        s_load_dwordx2 s[4:5], s[0:1], 0x0
        v_lshlrev_b32 v0, 2, s2
next:
        v_mov_b32 v1, s6
        s_waitcnt lgkmcnt(0)
        global_store_dword v0, v1, s[4:5]
        s_endpgm

; case: a pointer that is given by hand leaves the other registers alone
; run: gcnsim run k.s --grid 2 --group 1 --set 's[4:5]=kernarg' --buf 0=u32:2:9 --expect 0=u32:2:0
; lacks: assumed
        s_load_dwordx2 s[0:1], s[4:5], 0x0
        v_lshlrev_b32 v0, 2, s2
        v_mov_b32 v1, s6
        s_waitcnt lgkmcnt(0)
        global_store_dword v0, v1, s[0:1]
        s_endpgm

; case: a subroutine sets a pointer, and returns through s[30:31]
; run: gcnsim run k.s --buf 0=u32:1:6 --expect s6=u32:1:6
; lacks: assumed
        s_call_b64 s[30:31], fetch
        s_load_dword s6, s[4:5], 0x0
        s_branch done
fetch:
        s_load_dwordx2 s[4:5], s[0:1], 0x0
        s_waitcnt lgkmcnt(0)
        s_setpc_b64 s[30:31]
done:

; case: a pointer that is cut to 48 bits is no hidden argument
; run: gcnsim run k.s --buf 0=u32:1 --dump s7
; lacks: assumed
        s_load_dwordx4 s[4:7], s[0:1], 0x0
        s_waitcnt lgkmcnt(0)
        s_and_b32 s7, s7, 0xffff
        s_endpgm

; case: a second id that a bare listing lacks gets a warning
; run: gcnsim run k.s --grid 1,2 --group 1,1
; has: reads s3, which is 0 in a bare listing
        v_add_u32 v1, s3, v0

; case: with a pointer given by hand, the chip and the first label stay the default
; run: gcnsim run k.s --buf b=u32:2:7,8 --set 's[4:5]=&b' --expect s0=u32:1:7
; has: first on gfx900
first:
        s_load_dword s0, s[4:5], 0x1
        s_endpgm
second:
        s_load_dword s0, s[4:5], 0x4
        s_endpgm
