using System;
using System.Runtime.InteropServices;

namespace Tickbox
{
    // These are made from a pointer and never by the marshaller, which would need reflection.
    internal abstract class NativeHandle : SafeHandle
    {
        protected NativeHandle(IntPtr pointer) : base(IntPtr.Zero, ownsHandle: true)
        {
            SetHandle(pointer);
        }

        public sealed override bool IsInvalid => handle == IntPtr.Zero;

        protected abstract void Free();

        protected sealed override bool ReleaseHandle()
        {
            Free();
            return true;
        }
    }

    internal sealed class GameHandle : NativeHandle
    {
        public GameHandle(IntPtr pointer) : base(pointer) { }

        protected override void Free() => Api.tickbox_game_free(handle);
    }

    internal sealed class SimulationHandle : NativeHandle
    {
        public SimulationHandle(IntPtr pointer) : base(pointer) { }

        protected override void Free() => Api.tickbox_simulation_free(handle);
    }

    internal sealed class MarkHandle : NativeHandle
    {
        public MarkHandle(IntPtr pointer) : base(pointer) { }

        protected override void Free() => Api.tickbox_mark_free(handle);
    }

    internal sealed class ClientHandle : NativeHandle
    {
        public ClientHandle(IntPtr pointer) : base(pointer) { }

        protected override void Free() => Api.tickbox_client_free(handle);
    }
}
