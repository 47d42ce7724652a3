--- Scenarios for what a long session meets: pastes, logs on disk, other files and a server that fails.
local helpers = dofile(vim.env.REPOSITORY .. '/tests/editors/helpers.lua')
local eventually, equal, example, open = helpers.eventually, helpers.equal, helpers.example, helpers.open
local open_attached, text_of, move_to = helpers.open_attached, helpers.text_of, helpers.move_to
local diagnostics_on, record_messages = helpers.diagnostics_on, helpers.record_messages

local scenarios = {}

local function paste(text)
  vim.cmd.new()
  vim.api.nvim_paste(text, false, -1)
  vim.api.nvim_exec_autocmds('TextChanged', { buffer = 0 })
  return vim.api.nvim_get_current_buf()
end

function scenarios.pastes()
  local samples = vim.fn.readfile(vim.env.REPOSITORY .. '/tests/editors/recognition.json')
  for kind, texts in pairs(vim.json.decode(table.concat(samples))) do
    for _, text in ipairs(texts) do
      paste(text)
      equal({ text, vim.bo.filetype }, { text, kind == 'nir' and 'nir' or '' })
      vim.cmd.bwipeout({ bang = true })
    end
  end
  local wrong, right = paste('32 %2 = fneg %1, %1'), paste('32 %2 = fneg %1\n32 %3 = fneg %2, %2')
  eventually('each paste has its own error', function()
    return vim.diagnostic.get(wrong, { lnum = 0 })[1] and diagnostics_on(1)[1] and not diagnostics_on(0)[1]
  end)
  vim.cmd.bwipeout({ wrong, right, bang = true })
  vim.cmd('new | set filetype=nir')
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { 'impl main {', 'fsqtr', '}' })
  eventually('so has a new buffer', function()
    return diagnostics_on(1)[1]
  end)
  vim.cmd.bwipeout({ bang = true })

  open('late.log', vim.list_extend(vim.fn['repeat']({ 'chatter' }, 30000), example('loop.nir')))
  equal(vim.bo.filetype, 'nir')
  open('notes.rst', { 'Nothing here yet.' })
  for command, filetype in vim.spairs({ ['Nir forget'] = 'rst', ['Nir remember'] = 'nir' }) do
    vim.cmd('Nir remember')
    vim.cmd(command)
    vim.cmd.bwipeout()
    vim.cmd.edit('notes.rst')
    equal(vim.bo.filetype, filetype)
  end
end

function scenarios.corpus()
  local files = vim.fn.globpath(vim.env.NIR_CORPUS, '**/*.log', true, true)
  vim.list_extend(files, vim.fn.globpath(vim.env.NIR_CORPUS, 'pastes/*.{nir,txt,md}', true, true))
  assert(#files > 0)
  local buffer = vim.api.nvim_create_buf(false, true)
  for _, file in ipairs(files) do
    vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(assert(io.open(file)):read('*a'), '\n'))
    equal({ file, (vim.filetype.match({ buf = buffer, filename = 'a.log' })) }, { file, 'nir' })
    collectgarbage()
  end
end

function scenarios.picking()
  local messages = record_messages()
  -- The server has not started yet, and no command waits for the one before it.
  open('registers.nir', example('registers.nir'))
  for index, step in ipairs({ { 'cypress', ' GPRs$' }, { 'navi31', ' VGPRs, ' } }) do
    vim.cmd('Nir target ' .. step[1])
    vim.cmd('Nir peak')
    local said = eventually('the peak is told', function()
      return messages[index]
    end)
    assert(said:find(step[2]), said)
  end
  equal(vim.fn.getcompletion('Nir wave ', 'cmdline'), { '32', '64', 'auto' })
  assert(vim.list_contains(vim.fn.getcompletion('Nir target navi', 'cmdline'), 'navi21'))

  local offered
  vim.ui.select = function(choices, options, choose)
    offered = vim.tbl_map(options.format_item, choices)
    choose(choices[1])
  end
  for words, chip in pairs({ rdna3 = 'gfx1100', ['Radeon RX 9070 XT'] = 'gfx1201', ['7900xtx'] = 'gfx1100' }) do
    vim.cmd('Nir target ' .. words)
    equal(offered[1]:match('%S+'), chip)
  end
  vim.cmd('Nir target steam deck')
  assert(#offered == 1 and offered[1]:find('^gfx1033 vangogh .*RDNA 2'), offered[1])
  vim.cmd('Nir wave 32')
  vim.cmd('Nir target vega 64')
  equal(vim.fn.getcompletion('Nir wave ', 'cmdline'), { '64', 'auto' })
  equal(vim.tbl_values(require('nir-analyzer.choices').all()), { { target = 'gfx900' } })
end

--- In a terminal, since it is about what gets drawn.
function scenarios.first_lens()
  vim.fn.writefile(example('shadow.nir'), 'shadow.nir')
  local plugin = 'set rtp+=' .. vim.env.REPOSITORY .. '/editors/nvim'
  local job = vim.fn.jobstart({ vim.v.progpath, '--clean', '-n', '--cmd', plugin, 'shadow.nir' }, { term = true })
  for _, step in ipairs({ { '', 'gfx1030 wave64' }, { 'G', 's_endpgm' }, { 'gg', 'gfx1030 wave64' } }) do
    vim.fn.chansend(job, step[1])
    eventually('the screen has ' .. step[2], function()
      return text_of(0):find(step[2])
    end)
  end
  vim.fn.jobstop(job)

  local asked = 0
  vim.api.nvim_create_autocmd('LspRequest', {
    callback = function(event)
      local request = event.data.request
      asked = asked + (request.method == 'textDocument/codeLens' and request.type == 'pending' and 1 or 0)
    end,
  })
  open_attached('loop.nir')
  eventually('the lenses are asked for', function()
    return asked > 0
  end)
  equal(asked, 1)
end

function scenarios.views()
  local short = { 'shader: MESA_SHADER_VERTEX', 'impl main {', '}' }
  local source = open('two.nir', vim.list_extend(example('shadow.nir'), short))
  vim.cmd('Nir code')
  local split = vim.fn.bufnr('nir-analyzer://machine-code')
  local window = vim.fn.bufwinid(split)
  eventually('the split names its file', function()
    return vim.wo[window].winbar == 'two.nir:1, fragment shader'
  end)
  vim.fn.win_execute(window, 'normal! Gzt')
  move_to('shader: MESA_SHADER_VERTEX')
  eventually('the split has the short shader', function()
    return vim.wo[window].winbar:find('vertex shader')
  end)
  equal(vim.fn.line('w0', window), 1)
  vim.cmd.edit()
  vim.cmd.enew()
  assert(not vim.wait(100, function()
    return not vim.api.nvim_buf_is_valid(split)
  end))
  vim.cmd.bdelete(source)
  eventually('the split goes with its source', function()
    return not vim.api.nvim_buf_is_valid(split)
  end)

  for _, name in ipairs({ 'loop.nir', 'registers.nir' }) do
    vim.fn.writefile(example(name), name)
    vim.cmd.edit(name)
    vim.cmd('Nir code')
  end
  equal(#vim.api.nvim_tabpage_list_wins(0), 2)
end

function scenarios.failures()
  local messages = record_messages()
  local function fails(program, script, words)
    if script then
      vim.fn.writefile({ '#!/bin/sh', script }, program)
      vim.fn.setfperm(program, 'rwx------')
    end
    require('nir-analyzer').setup({ cmd = { program } })
    if script then
      vim.cmd('Nir restart')
    else
      open('mistakes.nir', example('mistakes.nir'))
    end
    local function own()
      return vim.tbl_filter(function(message)
        return vim.startswith(message, 'The server ' .. program)
      end, messages)
    end
    eventually('the failure is told', function()
      return own()[1]
    end)
    assert(#own() == 1 and own()[1]:find(words) and own()[1]:find(':Nir restart'), vim.inspect(own()))
    assert(diagnostics_on(0)[1].message:find('^Not checked.*' .. words))
  end
  fails('./missing', nil, 'is not installed')
  fails('./exiting', 'exit 3', 'exited with status 3')
  fails('./silent', 'sleep 600 & echo $$ $! >pids; wait', 'did not answer within 15 seconds')
  local function leaves_nothing()
    for pid in vim.fn.readfile('pids')[1]:gmatch('%d+') do
      eventually('nothing is left running', function()
        return vim.system({ 'grep', '-q', 'State:.[^Z]', '/proc/' .. pid .. '/status' }):wait().code ~= 0
      end)
    end
    vim.fn.delete('pids')
  end
  leaves_nothing()
  local quitting = {
    "vim.opt.rtp:append(vim.env.REPOSITORY .. '/editors/nvim')",
    "require('nir-analyzer').setup({ cmd = { './silent' } })",
    "vim.cmd('edit early.nir | set filetype=nir')",
    "vim.wait(10000, function() return vim.fn.getfsize('pids') > 0 end)",
  }
  vim.fn.system({ vim.v.progpath, '--headless', '--clean', '-n', '+lua ' .. table.concat(quitting, ' '), '+qa' })
  leaves_nothing()
  require('nir-analyzer').setup({ cmd = { 'nir-analyzer' } })
  vim.cmd('Nir restart')
  eventually('the file is checked', function()
    return diagnostics_on(move_to('fsqtr'))[1] and not diagnostics_on(0)[1]
  end)
end

function scenarios.logs_on_disk()
  local function press(key, row)
    eventually('the list has ' .. row, function()
      return text_of(0):find(row, 1, true)
    end)
    move_to(row)
    vim.api.nvim_feedkeys(vim.keycode(key), 'x', false)
  end
  local function shows(name)
    eventually(name .. ' is shown', function()
      return vim.api.nvim_buf_get_name(0):find(name)
    end)
  end
  vim.fn.filecopy(vim.env.REPOSITORY .. '/tests/logs/passes.log.gz', 'my passes.log.gz')
  vim.cmd([[Nir open my\ passes.log.gz]])
  press('<CR>', 'compute shader')
  press('d', 'nir_lower_alu')
  shows('diff/%d+/my passes.log.gz/%d nir_lower_alu')
  vim.cmd('normal q')
  shows('^nir%-log:.*nir_lower_alu.nir$')
  equal({ vim.bo.filetype, vim.bo.modifiable }, { 'nir', false })
  vim.cmd('Nir pass invalid')
  eventually('the invalid dump opens, with its error', function()
    return diagnostics_on(vim.fn.line('.') - 1)[1]
  end)

  vim.fn.filecopy(vim.env.REPOSITORY .. '/tests/logs/fog.mda.tar', 'fog.mda.tar')
  vim.cmd('Nir open fog.mda.tar')
  press('<CR>', 'fragment shader')
  press('<CR>', 'nir_opt_dce')
  shows('^nir%-log:.*nir_opt_dce.nir$')
  eventually('the member of the archive is read', function()
    return text_of(0):find('impl main')
  end)

  vim.fn.writefile(example('miscompiled.log'), 'wrong.log')
  vim.cmd('Nir open wrong.log')
  local list = vim.api.nvim_get_current_buf()
  press('<CR>', 'fragment shader')
  press('<CR>', '    nir_')
  local dump = vim.api.nvim_get_current_buf()
  vim.cmd('Nir verify')
  shows('diff/%d+/wrong.log/')
  eventually('the list has the verdicts', function()
    return text_of(list):find('differs: fog is')
  end)
  local changed = table.concat(example('miscompiled.log'), '\n'):gsub('fsat', 'fabs')
  vim.fn.writefile(vim.split(changed, '\n'), 'wrong.log')
  eventually('the dump follows its file', function()
    return text_of(dump):find('fabs')
  end)
end

return scenarios
