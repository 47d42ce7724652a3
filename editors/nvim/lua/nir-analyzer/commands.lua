--- The `:Nir` command.
local capture = require('nir-analyzer.capture')
local filetype = require('nir-analyzer.filetype')
local lifecycle = require('nir-analyzer.lifecycle')
local logs = require('nir-analyzer.logs')
local passes = require('nir-analyzer.passes')
local pressure = require('nir-analyzer.pressure')
local server = require('nir-analyzer.server')
local targets = require('nir-analyzer.targets')
local verify = require('nir-analyzer.verify')

local M = {}

---@class nir.Subcommand
---@field run fun(argument: any)
---@field takes_flags? boolean Its argument is the list of all further words, for which `choices` are suggestions.
---@field choices? fun(lead: string): string[] The values of its argument.

---@param choices string[]
local function one_of(choices)
  return function()
    return choices
  end
end

---@param lead string
---@return string[]
local function files(lead)
  return vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(lead, 'file'))
end

---@param amount string
local function set_hints(amount)
  server.configure(function(settings)
    settings.hints = amount --[[@as nir.HintAmount]]
  end)
end

local function fix_all()
  vim.lsp.buf.code_action({ context = { only = { 'source.fixAll' }, diagnostics = {} }, apply = true })
end

---@type table<string, nir.Subcommand>
local subcommands = {
  code = { run = require('nir-analyzer.machine_code').toggle },
  peak = { run = pressure.jump_to_peak },
  capture = { run = capture.start, takes_flags = true },
  log = { run = capture.open_log },
  fix = { run = fix_all },
  passes = { run = passes.list },
  pass = { run = passes.go_to, choices = one_of({ 'previous', 'next', 'invalid', 'introduced', 'removed' }) },
  diff = { run = passes.diff },
  compare = { run = passes.compare },
  verify = { run = verify.find },
  values = { run = verify.values, takes_flags = true },
  cancel = { run = verify.cancel },
  open = { run = logs.open, takes_flags = true, choices = files },
  remember = { run = filetype.remember },
  forget = { run = filetype.forget },
  restart = { run = lifecycle.restart },
  target = { run = targets.select, takes_flags = true, choices = targets.names },
  wave = { run = targets.select_wave, choices = targets.waves },
  hints = { run = set_hints, choices = one_of({ 'off', 'peak', 'changes', 'all' }) },
  pressure = {
    run = function(style)
      pressure.display(vim.api.nvim_get_current_buf(), style --[[@as nir.PressureStyle]])
    end,
    choices = one_of({ 'text', 'signs', 'off' }),
  },
}

---@return string[]
local function names()
  local all = vim.tbl_keys(subcommands)
  table.sort(all)
  return all
end

---@param name string
---@param words string[]
local function run(name, words)
  local subcommand, choice = subcommands[name], words[1]
  if not subcommand then
    return vim.notify(':Nir takes one of ' .. table.concat(names(), ', '), vim.log.levels.ERROR)
  end
  if name ~= 'restart' then
    lifecycle.settle()
  end
  if subcommand.takes_flags or not subcommand.choices then
    return subcommand.run(subcommand.takes_flags and words or nil)
  end
  local choices = subcommand.choices('')
  if not choice then
    vim.ui.select(choices, { prompt = 'NIR ' .. name }, function(picked)
      return picked and subcommand.run(picked)
    end)
  elseif vim.list_contains(choices, choice) then
    subcommand.run(choice)
  else
    vim.notify((':Nir %s takes one of %s'):format(name, table.concat(choices, ', ')), vim.log.levels.ERROR)
  end
end

---@param lead string
---@param command_line string
---@return string[]
local function complete(lead, command_line)
  local subcommand = subcommands[command_line:match('Nir%s+(%S+)%s')]
  local choices = not subcommand and names() or subcommand.choices and subcommand.choices(lead) or {}
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices)
end

function M.register()
  vim.api.nvim_create_user_command('Nir', function(command)
    run(command.fargs[1], vim.list_slice(command.fargs, 2))
  end, { nargs = '+', complete = complete, desc = 'Machine code, pressure, targets and passes for NIR' })
end

return M
