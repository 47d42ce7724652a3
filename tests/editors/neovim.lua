--- Scenarios for a headless Neovim with the plugin loaded; SCENARIO names the one to run.
local helpers = dofile(vim.env.REPOSITORY .. '/tests/editors/helpers.lua')
local eventually, equal, example, open = helpers.eventually, helpers.equal, helpers.example, helpers.open
local open_attached, text_of, move_to = helpers.open_attached, helpers.text_of, helpers.move_to
local diagnostics_on, marks, record_messages = helpers.diagnostics_on, helpers.marks, helpers.record_messages

local scenarios = dofile(vim.env.REPOSITORY .. '/tests/editors/sessions.lua')

function scenarios.recognition()
  local dump = vim.list_extend({ 'WARNING: radv is not a conformant Vulkan implementation' }, example('loop.nir'))
  for name, filetype in pairs({ ['a.nir'] = 'nir', ['a.log'] = 'nir', ['a.txt'] = 'nir', dump = 'nir', ['a.c'] = 'c' }) do
    open(name, dump)
    equal({ name, vim.bo.filetype }, { name, filetype })
  end
  open('notes.txt', { 'no shader here' })
  equal(vim.bo.filetype, 'text')

  local colours = {
    ['loop.nir'] = { ['32x4'] = 'nirType', ['%18'] = 'nirValue', ishl = 'nirOpcode', ['@load_ssbo'] = 'nirIntrinsic' },
    ['registers.nir'] = { ssa_29 = 'nirValue', store_deref = 'nirIntrinsic', ['fmul.sat'] = 'nirOpcode' },
  }
  for name, groups in pairs(colours) do
    open(name, example(name))
    for text, group in pairs(groups) do
      move_to(text)
      equal({ text, vim.fn.synIDattr(vim.fn.synID(vim.fn.line('.'), vim.fn.col('.'), 1), 'name') }, { text, group })
    end
  end

  vim.cmd.checkhealth('nir-analyzer')
  eventually('the health report names the server', function()
    return text_of(0):find('OK nir%-analyzer %d')
  end)
  vim.fn.mkdir('help/doc', 'p')
  vim.fn.filecopy(vim.env.REPOSITORY .. '/editors/nvim/doc/nir-analyzer.txt', 'help/doc/nir-analyzer.txt')
  vim.cmd.helptags('help/doc')
  vim.opt.runtimepath:append('help')
  vim.cmd.help(':Nir-peak')
  assert(vim.api.nvim_get_current_line():find(':Nir peak'))
end

function scenarios.mending()
  open_attached('mistakes.nir')
  local line = move_to('fsqtr')
  eventually('the misspelt opcode is underlined', function()
    return diagnostics_on(line)[1]
  end)
  vim.ui.select = function(choices, _, choose)
    choose(choices[1], 1)
  end
  vim.lsp.buf.code_action()
  eventually('the fix is applied and its diagnostic goes', function()
    return text_of(0):find('= fsqrt %%6') and not diagnostics_on(line)[1]
  end)
  vim.cmd('Nir fix')
  eventually('the safe fixes are applied', function()
    return text_of(0):find('= fsat ') and not text_of(0):find('.sat', 1, true)
  end)
end

function scenarios.keep_only()
  open_attached('shadow.nir')
  move_to('fround_even')
  vim.ui.select = function(choices, options, choose)
    choose(vim.iter(choices):find(function(choice)
      return options.format_item(choice):find('Keep only what this line needs')
    end))
  end
  vim.lsp.buf.code_action()
  eventually('the textures go', function()
    return not text_of(0):find('texture_handle')
  end)
  assert(text_of(0):find('@load_interpolated_input.*= fround_even'), text_of(0))
end

function scenarios.drivers_code()
  open_attached('loop.nir')
  vim.cmd('Nir code')
  local split = vim.fn.bufnr('nir-analyzer://machine-code')
  eventually("the split has the driver's code, with its registers", function()
    return text_of(split):find("^; The driver's code.*; %d+ VGPR, %d+ SGPR")
  end)
  vim.api.nvim_set_current_win(vim.fn.bufwinid(split))
  vim.cmd.normal('s')
  eventually('the split switches to ours', function()
    return text_of(split):find("^; nir%-analyzer's code")
  end)
end

function scenarios.machine_code()
  local source = open_attached('loop.nir')
  local line = move_to('imul %19')
  vim.lsp.buf.hover()
  local hover = eventually('the hover opens', function()
    return vim.b[source].lsp_floating_preview
  end)
  local shown = text_of(vim.api.nvim_win_get_buf(hover))
  assert(shown:find('gfx1030') and shown:find('v_%l'), shown)
  vim.api.nvim_win_close(hover, true)

  eventually('hints appear', function()
    return #vim.lsp.inlay_hint.get({ bufnr = source }) > 20
  end)
  vim.cmd('Nir hints peak')
  eventually('only the peak has a hint', function()
    return #vim.lsp.inlay_hint.get({ bufnr = source }) == 1
  end)

  vim.cmd('Nir code')
  local split = vim.fn.bufnr('nir-analyzer://machine-code')
  eventually('the split highlights the code of the line', function()
    return marks(split, 'nir-analyzer.link')[1]
  end)
  vim.api.nvim_buf_set_lines(source, line, line + 1, true, { '32 %27 = umin %19, %15' })
  vim.api.nvim_exec_autocmds('TextChanged', { buffer = source })
  eventually('the split follows the edit', function()
    return text_of(split):find('v_min_u32')
  end)
  move_to('impl main')
  vim.api.nvim_set_current_win(vim.fn.bufwinid(split))
  move_to('v_min_u32')
  equal(marks(source, 'nir-analyzer.link')[1][2], line)

  assert(vim.list_contains(vim.fn.getcompletion('Nir target gfx9', 'cmdline'), 'gfx900'))
  vim.cmd('Nir target gfx900')
  eventually('the split follows the target', function()
    return text_of(split):find('gfx900')
  end)
  vim.cmd('Nir code')
  equal({ vim.api.nvim_buf_is_valid(split), marks(source, 'nir-analyzer.link') }, { false, {} })
end

function scenarios.pressure()
  local source = open_attached('shadow.nir')
  for style, detail in pairs({ text = 'virt_text', signs = 'sign_text' }) do
    vim.cmd('Nir pressure ' .. style)
    eventually('pressure is shown as ' .. style, function()
      local shown = marks(source, 'nir-analyzer.pressure')
      return #shown > 20 and shown[1][4][detail]
    end)
  end
  vim.cmd('Nir peak')
  eventually('the live values are listed', function()
    return vim.fn.getloclist(0)[2]
  end)
  local peak = vim.iter(marks(source, 'nir-analyzer.pressure')):find(function(mark)
    return (mark[4].sign_hl_group or mark[4].virt_text[1][2]) == 'NirPressurePeak'
  end)
  equal(vim.fn.line('.') - 1, peak[2])
  vim.cmd('Nir pressure off')
  equal(marks(source, 'nir-analyzer.pressure'), {})
end

function scenarios.r600()
  local source = open_attached('registers.nir')
  vim.cmd('Nir target cypress')
  vim.cmd('Nir pressure text')
  eventually('the pressure is one number', function()
    local first = marks(source, 'nir-analyzer.pressure')[1]
    return first and first[4].virt_text[1][1]:find('^%S+ +%d+$')
  end)
  local said
  vim.notify = function(message)
    said = message
  end
  vim.cmd('Nir peak')
  local listed = eventually('the live values are listed', function()
    return vim.fn.getloclist(0)[1] and vim.fn.getloclist(0)
  end)
  assert(said:find('^Peak: %d+ GPRs$'), said)
  for _, value in ipairs(listed) do
    assert(value.text:find(': %d+ GPR, '), value.text)
  end
end

function scenarios.targets()
  local function target_of(buffer)
    local used
    require('nir-analyzer.server').ask(buffer, 'shader', 0, function(result)
      used = { result.target, result.targetSource }
    end)
    return eventually('the server answers', function()
      return used
    end)
  end
  local other, picked = open_attached('loop.nir'), open_attached('registers.nir')
  local said
  vim.notify = function(message)
    said = message
  end
  vim.cmd('Nir target gfx5')
  assert(said:find('unknown target'), said)
  vim.cmd('Nir target cypress')
  equal({ target_of(picked), target_of(other)[1] }, { { 'cypress', 'file' }, 'gfx1030' })

  local script = ("lua vim.wait(60000, function() return require('nir-analyzer.server').client(0) end)"
    .. " require('nir-analyzer.server').ask(vim.fn.bufnr(), 'shader', 0, function(found)"
    .. " io.write(found.target) vim.cmd('qall!') end)")
  local plugin = 'set rtp+=' .. vim.env.REPOSITORY .. '/editors/nvim'
  local restart = { vim.v.progpath, '--headless', '--clean', '-n', '--cmd', plugin, 'registers.nir', '-c', script }
  equal(vim.system(restart):wait(60000).stdout, 'cypress')

  vim.cmd('Nir target auto')
  equal(target_of(picked), { 'gfx1030', 'default' })
end

function scenarios.progress_meter()
  open('a.nir', vim.list_extend({ '10%\r20%\r30%' }, example('mistakes.nir')))
  local line = move_to('fsqtr')
  eventually('the misspelt opcode is underlined', function()
    return vim.tbl_get(diagnostics_on(line), 1, 'code') == 'unknown-opcode'
  end)
  vim.cmd.substitute('/fsqtr/fsqrt/')
  eventually('only that underline goes', function()
    return not diagnostics_on(line)[1] and diagnostics_on(line + 1)[1]
  end)
end

function scenarios.passes()
  local source = open('passes.log', vim.fn.readfile(vim.env.REPOSITORY .. '/tests/logs/passes.log'))
  local client = eventually('the server attaches', function()
    return vim.lsp.get_clients({ bufnr = source })[1]
  end)
  local function arrives_at(line)
    eventually('the cursor is on line ' .. line, function()
      return vim.fn.line('.') == line
    end)
  end
  local function diff_marks_line(text)
    eventually('the diff opens', function()
      return vim.wo.diff
    end)
    equal(#vim.api.nvim_tabpage_list_wins(0), 2)
    assert(vim.fn.diff_hlID(move_to(text) + 1, 1) ~= 0)
    equal(vim.fn.diff_hlID(move_to('@store_ssbo') + 1, 1), 0)
    assert(vim.o.diffopt:find('iwhite'))
    vim.cmd('normal q')
    equal({ vim.api.nvim_get_current_buf(), vim.wo.diff }, { source, false })
    assert(not vim.o.diffopt:find('iwhite'))
  end

  vim.cmd('Nir passes')
  local listed = eventually('the passes are listed', function()
    return vim.fn.getloclist(0)[1] and vim.fn.getloclist(0)
  end)
  equal({ #listed, listed[3].lnum, listed[5].type }, { 5, 29, 'E' })
  vim.cmd.lclose()

  move_to('fsqrt')
  vim.cmd('Nir diff')
  diff_marks_line('fsqrt')
  vim.cmd('Nir pass removed')
  arrives_at(49)
  vim.cmd('Nir pass invalid')
  arrives_at(63)
  vim.cmd('Nir pass previous')
  arrives_at(43)

  vim.cmd.split()
  move_to('fsqrt')
  vim.cmd('Nir compare')
  diff_marks_line('fsqrt')

  local params = { textDocument = vim.lsp.util.make_text_document_params(source) }
  local lenses = client:request_sync('textDocument/codeLens', params, 60000, source).result
  client:exec_cmd(lenses[1].command, { bufnr = source })
  arrives_at(29)
  client:exec_cmd(lenses[6].command, { bufnr = source })
  diff_marks_line('fsqrt')
end

local function lights(name)
  return vim.fn.readfile(vim.env.REPOSITORY .. '/tests/logs/' .. name)
end

--- The hint on a line, from 1.
local function source_hint(buffer, line)
  for _, mark in ipairs(marks(buffer, 'nir-analyzer.sources')) do
    if mark[2] == line - 1 and not mark[4].invalid then
      return mark[4].virt_text[1][1]
    end
  end
end

local function hint_arrives(buffer, line, pattern)
  return eventually(('line %d has %s'):format(line, pattern), function()
    return (source_hint(buffer, line) or ''):find(pattern) and source_hint(buffer, line)
  end)
end

local function start_glsl_server()
  local answers = {
    initialize = { capabilities = { hoverProvider = true, documentFormattingProvider = true } },
    ['textDocument/hover'] = { contents = 'said by the GLSL server' },
  }
  local rpc = { notify = function() end, is_closing = function() end, terminate = function() end }
  function rpc.request(method, _, on_answer)
    vim.schedule(function()
      on_answer(nil, answers[method])
    end)
    return true
  end
  vim.lsp.start({
    name = 'glsl',
    cmd = function()
      return rpc
    end,
  })
end

function scenarios.sources()
  local messages = record_messages()
  local shader = open('lights.frag', lights('lights.frag'))
  start_glsl_server()
  equal(require('nir-analyzer.server').client(), nil)
  vim.cmd.split()
  local log = open('lights.log', lights('lights.log'))
  local eleven = hint_arrives(shader, 11, 'instr.*VGPR.*holds')
  hint_arrives(shader, 1, 'Lines 11 and 12')

  vim.cmd('Nir peak')
  local first = eventually('the peak is listed', function()
    return vim.fn.getloclist(0)[1]
  end)
  equal({ first.bufnr, first.lnum == 11 or first.lnum == 12 }, { shader, true })
  assert(messages[1]:find('^Lines 11 and 12 of lights.frag hold'), messages[1])

  vim.cmd.wincmd('p')
  for _, method in ipairs({ 'formatting', 'completion', 'diagnostic', 'definition' }) do
    local names = vim.tbl_map(function(client)
      return client.name
    end, vim.lsp.get_clients({ bufnr = shader, method = 'textDocument/' .. method }))
    equal(names, method == 'formatting' and { 'glsl' } or {})
  end
  move_to('albedo[i] = ')
  vim.lsp.buf.hover()
  local float = eventually('the hover opens', function()
    return vim.b[shader].lsp_floating_preview
  end)
  local shown = text_of(vim.api.nvim_win_get_buf(float))
  assert(shown:find('image_sample') and shown:find('said by the GLSL server'), shown)

  vim.api.nvim_buf_set_lines(shader, 11, 12, false, { 'normal[i] = vec4(1);' })
  vim.api.nvim_buf_set_lines(shader, 2, 2, false, { '', '' })
  equal({ source_hint(shader, 11), source_hint(shader, 13) }, { nil, eleven })
  vim.api.nvim_exec_autocmds('TextChanged', { buffer = shader })
  hint_arrives(shader, 1, 'before the edit')
  equal({ source_hint(shader, 11), source_hint(shader, 13), source_hint(shader, 14) }, { nil, eleven, nil })

  vim.cmd.bdelete(log)
  eventually('the hints go with the log', function()
    return #marks(shader, 'nir-analyzer.sources') == 0
  end)
  equal(vim.diagnostic.get(shader), {})
end

function scenarios.capture()
  local messages = record_messages()
  require('nir-analyzer').setup({ cmd = { vim.env.REPOSITORY .. '/tests/editors/stand-in.sh' } })
  local name = 'a b;$(c).frag'
  vim.fn.writefile(lights('lights.frag'), name)
  vim.cmd.edit(vim.fn.fnameescape(name))
  local shader = vim.api.nvim_get_current_buf()
  vim.secure.trust({ action = 'deny', path = '.' })
  vim.cmd('Nir capture')
  assert(table.remove(messages):find('only in a trusted folder'))

  vim.secure.trust({ action = 'allow', path = '.' })
  vim.cmd('Nir capture -DN=8')
  hint_arrives(shader, 11, 'holds')
  vim.api.nvim_buf_set_lines(shader, 0, 0, false, { '' })
  vim.cmd.write()
  assert(not hint_arrives(shader, 1, 'Lines 12 and 13'):find('edit'))
  equal(vim.fn.readfile(name .. '.captures'), { ' capture -DN=8', ' capture -DN=8' })

  vim.api.nvim_buf_set_lines(shader, 2, 2, false, { '#error' })
  vim.cmd.write()
  eventually('the failure is told', function()
    return messages[1] and messages[1]:find('glslang rejects')
  end)
  vim.api.nvim_exec_autocmds('TextChanged', { buffer = shader })
  hint_arrives(shader, 1, 'before the edit.*Lines 13 and 14')
  vim.cmd('Nir log')
  equal(vim.bo.filetype, 'nir')
end

local function note_on(text)
  local line = move_to(text)
  local mark = vim.iter(marks(0, 'nir-analyzer.notes')):find(function(mark)
    return mark[2] == line
  end)
  return mark and mark[4].virt_text[1][1]
end

function scenarios.verify()
  local log = open_attached('miscompiled.log')
  vim.cmd('Nir verify')
  eventually('the diff opens', function()
    return vim.wo.diff
  end)
  assert(note_on(vim.trim(vim.fn.getline('.'))):find('first to differ'))
  assert(note_on('= fsub'):find('^=> %-?%d') and text_of(0):find('// Result: fog = '))
  vim.cmd('normal q')
  local listed = vim.fn.getloclist(0)
  assert(listed[3].text:find('same: no difference on the') and listed[4].text:find('differs: fog is'))
  move_to('fsat')
  vim.cmd('Nir values 1; depth = 1, 0.25; density = 0.5')
  eventually('the values are shown', function()
    return note_on('fsat') == '=> 0.375'
  end)
  vim.api.nvim_buf_set_lines(log, 21, 21, false, { '' })
  eventually('values and verdicts go', function()
    return not note_on('fsat') and not vim.fn.getloclist(0)[4].text:find('differs')
  end)
  equal({ listed[4].type, vim.fn.getloclist(0)[4].type, vim.fn.getloclist(0)[4].lnum }, { 'E', '', listed[4].lnum + 1 })
end

function scenarios.long_search()
  local dump, lines = table.concat(vim.fn.readfile(vim.env.REPOSITORY .. '/tests/logs/endless.log'), '\n'), {}
  for pass = 1, 2000 do
    vim.list_extend(lines, vim.split(dump:gsub('00000001', ('%08x'):format(pass)), '\n', {}))
  end
  local log, messages = open('endless.nir', lines), record_messages()
  eventually('the server attaches', function()
    return vim.lsp.get_clients({ bufnr = log })[1]
  end)
  for index, interruption in ipairs({ 'Nir cancel', 'normal! ggO' }) do
    vim.cmd('Nir verify')
    eventually('there is progress', function()
      return vim.lsp.status():find('of 1999')
    end)
    vim.cmd(interruption)
    eventually('the search ends', function()
      return messages[index]
    end)
  end
  equal(messages, { 'Stopped', 'Stopped, since the text has changed' })
end

--- Which of the two it is depends on the installed Mesa.
function scenarios.real_capture()
  local messages = record_messages()
  local shader = open('lights.frag', example('lights.frag'))
  vim.secure.trust({ action = 'allow', path = '.' })
  vim.cmd('Nir capture --target gfx1030')
  local said = eventually('the capture ends', function()
    return messages[1] or source_hint(shader, 1)
  end)
  assert(said:find('^Mesa %S+ is too old for hints') or said:find('Lines 11 and 12'), said)
  vim.cmd('Nir log')
  assert(text_of(0):find('image_sample'))
end

scenarios[vim.env.SCENARIO]()
equal(vim.v.errmsg, '')
io.stderr:write('scenario passed\n')
vim.cmd('qall!')
