" The machine-code split.
if exists('b:current_syntax')
  finish
endif

syntax match nirMachineNumber /\<\%(0x\x\+\|\d\+\%(\.\d\+\)\=\)\>/
syntax match nirMachineVector /\<v\%(\d\+\>\|\[\d\+:\d\+]\)/
syntax match nirMachineScalar /\<s\%(\d\+\>\|\[\d\+:\d\+]\)\|\<\%(vcc\|exec\)\%(_lo\|_hi\)\=\>\|\<\%(m0\|scc\)\>/
syntax match nirMachineOpcode /^\s\+\zs\h\w*/
syntax match nirMachineLabel /^\S\+:/
syntax match nirMachineComment /;.*/

highlight default link nirMachineNumber Number
highlight default link nirMachineVector Identifier
highlight default link nirMachineScalar Constant
highlight default link nirMachineOpcode Function
highlight default link nirMachineLabel Label
highlight default link nirMachineComment Comment

let b:current_syntax = 'nir-machine-code'
