using System;
using System.Runtime.InteropServices;

// The constants and structs of tickbox_client.h.
namespace Tickbox
{
    internal enum Order { Keep, Open, Close, UpdateAgain }

    internal enum ViewKind { State, Frame }

    internal enum TextPart { Match, Players, Tiles, Status, Description }

    [Flags]
    internal enum BodyFlags { Predicted = 1, Static = 2 }

    [StructLayout(LayoutKind.Sequential)]
    internal struct BodyRecord
    {
        public uint Id, Key;
        public BodyFlags Flags;
        public uint StatusVersion, DescriptionVersion, Reserved;
        public double X, Y, Angle;
        public double PositionX, PositionY, RecordAngle;
        public double VelocityX, VelocityY, AngularVelocity;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct ViewRecord
    {
        public double Tick;
        public long StateTick;
        public ulong Hash;
        public uint Own;
        public int BodyCount, SceneryCount;
        public uint SceneryVersion, MatchVersion, PlayersVersion, TilesVersion, Reserved;
    }
}
