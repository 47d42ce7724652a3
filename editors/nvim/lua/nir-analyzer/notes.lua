--- The server's notes at the ends of lines.
local M = {}

---@class nir.Note
---@field line integer From 0.
---@field text string
---@field marked boolean
---@field details string[]

local namespace = vim.api.nvim_create_namespace('nir-analyzer.notes')

--- Calls back once, when the buffer's text is no longer what it is now.
---@param buffer integer
---@param callback fun()
function M.on_next_edit(buffer, callback)
  local is_due = true
  local function once()
    if is_due then
      is_due = false
      vim.schedule(callback)
    end
    return true
  end
  vim.api.nvim_buf_attach(buffer, false, { on_lines = once, on_reload = once, on_detach = once })
end

---@param buffer integer
function M.clear(buffer)
  if vim.api.nvim_buf_is_valid(buffer) then
    vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  end
end

--- They stay until the next edit.
---@param buffer integer
---@param notes nir.Note[]
function M.show(buffer, notes)
  for _, note in ipairs(notes) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, note.line, 0, {
      virt_text = { { note.text, note.marked and 'NirNoteMarked' or 'NirNote' } },
      virt_lines = vim.tbl_map(function(detail)
        return { { detail, 'NirNote' } }
      end, note.details),
      sign_text = note.marked and '>>' or nil,
      sign_hl_group = 'NirNoteMarked',
    })
  end
  M.on_next_edit(buffer, function()
    M.clear(buffer)
  end)
end

return M
